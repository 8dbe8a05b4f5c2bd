"""Choose the best build of the vector primitives that this processor can run."""

import os


cdef extern from "simd_builds.h":
    int supported_builds(const Primitives** builds)


cdef const Primitives* builds[4]
AVAILABLE_ISAS = tuple([builds[i].name.decode() for i in range(supported_builds(builds))])
ISA = os.environ.get("GENSIM_HANJA_ISA") or AVAILABLE_ISAS[0]
if ISA not in AVAILABLE_ISAS:
    raise ImportError(f"GENSIM_HANJA_ISA={ISA} cannot run here; choose from {AVAILABLE_ISAS}")


cdef const Primitives* primitives(name) except NULL:
    """The build called `name`, or the chosen one for None."""
    return builds[<Py_ssize_t>AVAILABLE_ISAS.index(name or ISA)]
