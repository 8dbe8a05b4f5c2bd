"""Compile the Cython modules; everything else is declared in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# A debugging build: bounds checks and AddressSanitizer (see docs/architecture.md).
CHECKED = bool(os.environ.get("GENSIM_HANJA_CHECKED"))
SANITIZER = ["-fsanitize=address"] if CHECKED else []
OPTIMISE = ["/O2"] if sys.platform == "win32" else ["-O0", "-g1"] if CHECKED else ["-O3", "-g0"]

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=["gensim_hanja/_core"],
        depends=[header.as_posix() for header in Path("gensim_hanja/_core").glob("*.h")],
        extra_compile_args=OPTIMISE + SANITIZER,
        extra_link_args=SANITIZER,
    )
    for source in sorted(Path("gensim_hanja").rglob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/checked" if CHECKED else "build/cython",
        compiler_directives={
            "show_performance_hints": not CHECKED,
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
