"""The example of two workers that share a card."""

import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import hashee_codec as hc

EXAMPLE = Path(__file__).parents[2] / "examples" / "sqlite_workers.py"


def test_two_processes_count_each_vote_once():
    run = subprocess.run([sys.executable, EXAMPLE], capture_output=True, text=True, check=True, timeout=120)
    counted, seen = ([int(number) for number in re.findall(r"\d+", line)] for line in run.stdout.splitlines())
    assert (sum(counted), seen) == (40, list(range(41)))


def test_the_worker_that_loses_a_swap_drops_its_frame_and_tries_again(scene, tmp_path):
    example = SimpleNamespace(**runpy.run_path(str(EXAMPLE)))
    with example.connect(tmp_path / "db") as mine, example.connect(tmp_path / "db") as theirs:
        card, tries = example.create(mine, scene.agent), []

        def vote(sender):
            return lambda outbox: example.count_vote(scene.answer(card, sender=sender).data, outbox)

        def overtaken(outbox):
            if not tries:
                example.change(theirs, scene.agent, card, vote("quick"))
            tries.append(vote("slow")(outbox))
            return tries[-1]

        example.change(mine, scene.agent, card, overtaken)
        queued = [data for (data,) in mine.execute("SELECT data FROM frames ORDER BY position")]
    assert [frame.revision for frame in tries] == [1, 2]
    assert [hc.inspect(data).revision for data in queued] == [0, 1, 2]
    assert [scene.inbox.receive(data)["payload"]["votes"] for data in queued] == [0, 1, 2]
