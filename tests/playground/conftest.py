from agent.rig import pytest_pyfunc_call, runner  # noqa: F401
from playground.stage import browser, stage  # noqa: F401
