"""The project's setup.py, run on a package of one small module so that each compile takes seconds."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("Cython")
pytest.importorskip("setuptools")

ROOT = Path(__file__).parents[2]
FILES = {
    "__init__.py": "",
    "shared.pxd": "cdef inline int first() noexcept:\n    return 1\n",
    "core.pxd": "cdef inline int second() noexcept:\n    return 2\n",
    "core.py": "from cython.cimports.toy import shared\n\nprint(shared.first(), second())\n",
}


@pytest.fixture
def toy(tmp_path):
    package = tmp_path / "src" / "toy"
    package.mkdir(parents=True)
    for name, text in FILES.items():
        (package / name).write_text(text)
    shutil.copy(ROOT / "setup.py", tmp_path)
    (tmp_path / "setup.cfg").write_text("[options]\npackage_dir = =src\n")
    return package


def python(toy, *arguments):
    env = {**os.environ, "PYTHONPATH": str(toy.parent), "CPPFLAGS": "-O0 -g0"}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=toy.parents[1], env=env, capture_output=True, text=True)


def rebuilt_output(toy):
    build = python(toy, "setup.py", "build_ext", "--inplace")
    assert build.returncode == 0, build.stderr
    return python(toy, "-c", "import toy.core").stdout.strip()


def test_no_change_leaves_a_stale_binary_in_use(toy):
    assert rebuilt_output(toy) == "1 2"
    (toy / "shared.pxd").write_text(FILES["shared.pxd"].replace("1", "3"))
    assert rebuilt_output(toy) == "3 2"
    (toy / "core.pxd").write_text(FILES["core.pxd"].replace("2", "4"))
    assert rebuilt_output(toy) == "3 4"
    (toy / "core.pxd").unlink()
    (toy / "core.py").write_text("print('plain Python')")
    assert rebuilt_output(toy) == "plain Python"


@pytest.mark.parametrize(
    "declaration",
    ["cdef no_such_type value\n", 'cdef extern from "no_such_header.h":\n    pass\n'],
    ids=["in Cython", "in C"],
)
def test_a_failed_compile_makes_no_wheel(toy, declaration):
    (toy / "core.pxd").write_text(FILES["core.pxd"] + declaration)
    result = python(toy, "-c", "from setuptools.build_meta import build_wheel; build_wheel('dist')")
    assert result.returncode != 0
    assert "no_such_" in result.stdout + result.stderr
    assert not list(toy.parents[1].rglob("*.whl"))
