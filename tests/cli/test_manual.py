import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "cli.md"


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
def test_the_shell_examples_run():
    script = "".join(re.findall(r"^```sh\n(.*?)^```$", PAGE.read_text(encoding="utf-8"), re.DOTALL | re.M))
    script = script.replace("hashee-codec ", '"$0" -m hashee_codec ')
    result = subprocess.run(["sh", "-ec", script, sys.executable], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count('"label": "Project name"') == 2
