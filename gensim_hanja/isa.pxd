from libc.stdint cimport uint32_t


cdef extern from "simd.h" nogil:
    enum:
        TILE_INPUTS
        TILE_OUTPUTS
        TILE_PITCH
        SCAN_WORDS

    ctypedef struct Upcoming:
        float** rows
        Py_ssize_t count

    ctypedef struct Primitives:
        const char* name
        void (*copy_twice)(float*, float*, const float*, Py_ssize_t) noexcept nogil
        void (*add_change)(
            float*, const float*, const float*, const float*, Py_ssize_t
        ) noexcept nogil
        void (*weigh)(float*, float**, float**, Py_ssize_t, float, Py_ssize_t) noexcept nogil
        void (*unweigh)(
            const float*, float**, float**, Py_ssize_t, float, float, Py_ssize_t
        ) noexcept nogil
        void (*gather)(float*, float**, const float*, Py_ssize_t, Py_ssize_t) noexcept nogil
        void (*scatter)(const float*, float**, const float*, Py_ssize_t, Py_ssize_t) noexcept nogil
        void (*exchange)(float*, float*, float*, Py_ssize_t) noexcept nogil
        void (*predict)(float**, Py_ssize_t, float**, float*, Py_ssize_t) noexcept nogil
        void (*update)(float**, Py_ssize_t, float**, float*, Upcoming, Py_ssize_t) noexcept nogil
        void (*scan)(const uint32_t*, Py_ssize_t, Py_ssize_t, const float*, float*) noexcept nogil


cdef const Primitives* primitives(name) except NULL
