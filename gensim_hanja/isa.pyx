"""Choose the best build of the vector primitives that this processor can run."""

import os


cdef extern from "simd_builds.h":
    ctypedef struct Build:
        const char* name
        const Primitives* of_floats
        const Primitives* of_halves

    int supported_builds(Build* builds)


cdef Build builds[4]
AVAILABLE_ISAS = tuple([builds[i].name.decode() for i in range(supported_builds(builds))])
ISA = os.environ.get("GENSIM_HANJA_ISA") or AVAILABLE_ISAS[0]
if ISA not in AVAILABLE_ISAS:
    raise ImportError(f"GENSIM_HANJA_ISA={ISA} cannot run here; choose from {AVAILABLE_ISAS}")


cdef const Primitives* primitives(name, dtype="float32") except NULL:
    """The build called `name`, or the chosen one for None, for stored rows of this type."""
    cdef Build* build = &builds[<Py_ssize_t>AVAILABLE_ISAS.index(name or ISA)]
    if dtype != "float32" and dtype != "float16":
        raise ValueError(f"the rows must be float32, not {dtype}")
    return build.of_floats if dtype == "float32" else build.of_halves
