"""The whole loop on loopback, in headless Chromium.

Each figure runs from the agent's call, or from the click, until the page has laid the card out. It leaves
out the wait for the screen's next refresh, which is up to 17 ms at 60 Hz whatever the page does.
"""

import asyncio
import statistics
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from agent.rig import job, runner  # noqa: F401
from playground.stage import browser, example_agent, stage  # noqa: F401

SAMPLES = 40
# Sets `drawn` to a promise of the time at which the next card or revision has been laid out.
WATCH = """() => {
  window.drawn = new Promise((resolve) => {
    const cards = document.getElementById("cards");
    const state = () => `${cards.children.length} ${cards.lastChild?.dataset.revision}`;
    const before = state();
    const observer = new MutationObserver(() => {
      if (state() === before) return;
      cards.getBoundingClientRect();
      resolve(performance.timeOrigin + performance.now());
      observer.disconnect();
    });
    observer.observe(cards, { subtree: true, childList: true, attributes: true });
  });
}"""
CLICK = """async () => {
  const start = performance.timeOrigin + performance.now();
  document.querySelector(".card .button, .card [aria-disabled=false]").click();
  return (await drawn) - start;
}"""


async def measure(page, figure, name, sample):
    times = []
    for number in range(1, SAMPLES + 1):
        await page.evaluate(WATCH)
        await asyncio.sleep(0.25)  # past the Agent's pacing, which would otherwise be what is measured
        times.append(await sample(number))
    figure(f"playground: {name}, median", statistics.median(times), "ms")
    figure(f"playground: {name}, 95th percentile", statistics.quantiles(times, n=20)[-1], "ms")


async def until_drawn(page, call):
    """Both processes read the system's clock, so one's start can be taken from the other's end."""
    start = time.time() * 1000
    await call
    await asyncio.sleep(0.1)  # asking the browser at once would compete with the work being timed
    return await page.evaluate("drawn") - start


def test_first_draw(runner, stage, figure):  # noqa: F811
    form = example_agent("project_form")["FORM"]

    def send(_):
        return until_drawn(stage.page, stage.agent.send_artifact(form, title="New project"))

    runner.run(measure(stage.page, figure, "first draw of a form", send))


def test_update(runner, stage, figure):  # noqa: F811
    card, _ = runner.run(stage.show(job(0)))

    def update(number):
        return until_drawn(stage.page, stage.agent.update_artifact(card, job(number)))

    runner.run(measure(stage.page, figure, "update of a progress bar", update))


def test_round_trip(runner, stage, figure):  # noqa: F811
    runner.run(example_agent("tic_tac_toe")["main"](stage.agent))
    runner.run(stage.page.locator(".squares").wait_for())
    runner.run(measure(stage.page, figure, "round trip of a move", lambda _: stage.page.evaluate(CLICK)))
