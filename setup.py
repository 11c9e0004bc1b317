"""Compiles every module that has a .pxd beside it. A failed compile fails the install.

HASHEE_CODEC_TRACE=1 builds with line tracing, to measure coverage of the compiled code.
"""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

TRACE = os.environ.get("HASHEE_CODEC_TRACE") == "1"

sources = [pxd.with_suffix(".py") for pxd in sorted(Path("src").rglob("*.pxd"))]
extensions = [
    Extension(
        ".".join(source.with_suffix("").parts[1:]),
        [source.as_posix()],
        define_macros=[("CYTHON_TRACE", "1"), ("CYTHON_USE_SYS_MONITORING", "0")] if TRACE else [],
    )
    for source in sources
    if source.exists()
]

setup(
    ext_modules=cythonize(
        extensions,
        include_path=["src"],
        nthreads=0,
        compiler_directives={
            "language_level": 3,
            "auto_pickle": False,
            "cdivision": True,
            # An object made by __new__ alone then raises. The modules with hot loops turn this off.
            "nonecheck": True,
            "linetrace": TRACE,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
