"""Compiles every .pyx, and every .py that has a .pxd beside it. A failed compile fails the install."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

declarations = sorted(Path("src").rglob("*.pxd"))
sources = sorted(Path("src").rglob("*.pyx"))
sources += [pxd.with_suffix(".py") for pxd in declarations if pxd.with_suffix(".py").exists()]
modules = {source.with_suffix("") for source in sources}


def drop_stale_output() -> None:
    """Removes what Cython's own tracking of dependencies would leave in use."""
    # It misses some ways of reaching a .pxd, and knows nothing of the directives in this file.
    changed = max(path.stat().st_mtime for path in [Path(__file__), *declarations])
    for generated in (source.with_suffix(".c") for source in sources):
        if generated.exists() and generated.stat().st_mtime < changed:
            generated.unlink()
    # Python would go on importing the binary of a module that is gone, or is no longer compiled.
    for binary in [*Path("src").rglob("*.so"), *Path("src").rglob("*.pyd")]:
        if binary.with_name(binary.name.partition(".")[0]) not in modules:
            binary.unlink()


drop_stale_output()
# Some Pythons are built with -O2, at which GCC leaves the writer's loops unspecialised.
chosen = os.name == "nt" or "-O" in os.environ.get("CFLAGS", "") + os.environ.get("CPPFLAGS", "")
flags = [] if chosen else ["-O3", "-fno-plt"] if sys.platform == "linux" else ["-O3"]
extensions = [
    Extension(".".join(path.with_suffix("").parts[1:]), [path.as_posix()], extra_compile_args=flags)
    for path in sources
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
            # Annotations are for mypy. A wrong argument must reach our own checks, and get a CodecError.
            "annotation_typing": False,
            # A field that is None then raises when it is used. The modules with hot loops turn this off.
            "nonecheck": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
