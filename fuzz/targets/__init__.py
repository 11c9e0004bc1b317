"""One module a target. Each has `SEEDS`, and a `run(data)` that raises only for a finding.

`run` returns whether the input was accepted, which lets a test see that the seeds still get through.
"""

NAMES = ("writer", "loads", "dumps", "validate", "open", "apply", "grants", "restore")
