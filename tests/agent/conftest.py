from agent.rig import pytest_pyfunc_call, runner  # noqa: F401
