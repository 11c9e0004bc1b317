"""Compiles every module that has a .pxd beside it. A failed compile fails the install."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

declarations = sorted(Path("src").rglob("*.pxd"))
sources = [
    path for pxd in declarations for kind in (".py", ".pyx") if (path := pxd.with_suffix(kind)).exists()
]
modules = {source.with_suffix("") for source in sources}


def drop_stale_output() -> None:
    """Removes what Cython's own tracking of dependencies would leave in use."""
    # It misses `from cython.cimports.package import module`, which is how a .pxd with no module is
    # reached, and it knows nothing of the directives in this file.
    shared = [Path(__file__), *(pxd for pxd in declarations if pxd.with_suffix("") not in modules)]
    changed = max(path.stat().st_mtime for path in shared)
    for generated in (source.with_suffix(".c") for source in sources):
        if generated.exists() and generated.stat().st_mtime < changed:
            generated.unlink()
    # Python would go on importing the binary of a module that is gone, or is no longer compiled.
    for binary in [*Path("src").rglob("*.so"), *Path("src").rglob("*.pyd")]:
        if binary.with_name(binary.name.partition(".")[0]) not in modules:
            binary.unlink()


drop_stale_output()
extensions = [
    Extension(".".join(source.with_suffix("").parts[1:]), [source.as_posix()]) for source in sources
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
            # An unset field then raises when it is used, though not once it is passed to a C function.
            # The modules with hot loops turn this off.
            "nonecheck": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
