"""Describes the interpreter and the machine. As a script, prints the path of a CPython built with PGO."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata, util
from pathlib import Path

PACKAGES = ["orjson", "cryptography", "pybase64", "msgspec", "ssrjson", "rfc8785", "jcs-admit", "jsonpatch"]


def has_pgo():
    """Whether this CPython was built with profile-guided optimisation, as most people's is."""
    flags = " ".join(sysconfig.get_config_var(name) or "" for name in ("CONFIG_ARGS", "PY_CORE_CFLAGS"))
    if re.search(r"--enable-optimizations(?!=no)|-fprofile(-instr)?-use", flags):
        return True
    # Debian and Ubuntu optimise the interpreter, but record the flags of their separate shared library.
    from_debian = "deb_system" in sysconfig.get_scheme_names() and not hasattr(sys, "gettotalrefcount")
    return from_debian and platform.machine() in ("x86_64", "aarch64")


def describe():
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    system = (
        platform.freedesktop_os_release()["PRETTY_NAME"] if sys.platform == "linux" else platform.platform()
    )
    return (
        f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}, {system}, "
        f"CPython {platform.python_version()} built {'with' if has_pgo() else 'WITHOUT'} PGO; "
        + ", ".join(f"{name} {metadata.version(name)}" for name in PACKAGES)
    )


def can_build():
    headers = Path(sysconfig.get_path("include"), "Python.h")
    return sys.version_info >= (3, 11) and headers.exists() and util.find_spec("ensurepip") is not None


def optimised_python():
    """The first CPython with PGO that can build the package, or failing that, this one."""
    names = ["python3", *(f"python3.{minor}" for minor in range(11, 20))]
    found = [shutil.which(name, path=folder) for folder in os.get_exec_path() for name in names]
    for python in filter(None, [sys.executable, *found]):
        if subprocess.run([python, __file__, "--fits"], capture_output=True).returncode == 0:
            return python
    print(
        "No CPython with PGO, its headers and venv is on PATH. This run cannot be published.", file=sys.stderr
    )
    return sys.executable


if __name__ == "__main__":
    if sys.argv[1:] == ["--fits"]:
        sys.exit(not (has_pgo() and can_build()))
    print(optimised_python())
