from cpython.mem cimport PyMem_RawRealloc


cdef inline void* grown(void* block, Py_ssize_t size) except NULL nogil:
    """A block that `PyMem_RawFree` frees. If this fails, the old one still stands."""
    block = PyMem_RawRealloc(block, size)
    if block == NULL:
        with gil:
            raise MemoryError()
    return block
