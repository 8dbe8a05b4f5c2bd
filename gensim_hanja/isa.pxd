from libc.stdint cimport uint32_t


cdef extern from "simd.h" nogil:
    enum:
        TILE_INPUTS
        TILE_OUTPUTS
        TILE_PITCH
        BAG_OUTPUTS
        SCAN_WORDS
        QUEUED_LINES

    ctypedef struct Context:
        const char** lines
        size_t added, taken
        uint32_t dice

    ctypedef struct Outputs:
        float labels[16]
        float rates[16]
        void** rows
        int count

    ctypedef struct Primitives:
        void (*copy_twice)(float*, float*, const void*, Py_ssize_t) noexcept nogil
        void (*add_change)(
            void*, const void*, const float*, const float*, Context*, Py_ssize_t
        ) noexcept nogil
        void (*weigh)(
            float*, float**, float**, Py_ssize_t, float, Context*, Py_ssize_t
        ) noexcept nogil
        void (*unweigh)(
            const float*, float**, float**, Py_ssize_t, float, float, Context*, Py_ssize_t
        ) noexcept nogil
        void (*gather)(float*, void**, const float*, Py_ssize_t, Py_ssize_t) noexcept nogil
        void (*scatter)(
            const float*, void**, const float*, Py_ssize_t, Context*, Py_ssize_t
        ) noexcept nogil
        void (*exchange)(void*, void*, void*, Context*, Py_ssize_t) noexcept nogil
        void (*train_tile)(
            float**, Py_ssize_t, const Outputs*, float*, Context*, Py_ssize_t
        ) noexcept nogil
        void (*train_bag)(
            const float*, float*, const Outputs*, float*, Context*, Py_ssize_t
        ) noexcept nogil
        void (*scan)(const uint32_t*, Py_ssize_t, Py_ssize_t, const float*, float*) noexcept nogil
        void (*scan_packed)(
            const uint32_t*, Py_ssize_t, Py_ssize_t, int, const float*, Py_ssize_t, float*
        ) noexcept nogil


cdef const Primitives* primitives(name, dtype=*) except NULL
