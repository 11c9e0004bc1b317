"""A pydantic form, asked until it is valid.

hashee-codec play examples/ask_form.py
"""

from datetime import date
from typing import Self

from pydantic import BaseModel, model_validator

import hashee_codec as hc
from hashee_codec import authoring as ui
from hashee_codec.agent import Agent


class Trip(BaseModel):
    start: date
    end: date

    @model_validator(mode="after")
    def in_order(self) -> Self:
        if self.start >= self.end:
            raise ValueError("start must be before end")
        return self


async def main(agent: Agent) -> None:
    problem = None
    while True:
        event = await agent.ask(ui.form_from(Trip), title="When do you travel?", summary=problem, timeout=600)
        try:
            trip = ui.read_form(Trip, event.values)
            break
        except hc.ValidationError as error:
            problem = "; ".join(each.message for each in error.problems)
            await agent.expire_artifact(event.ref_artifact)
    booked = ui.result_card(blocks=[ui.text(content=f"Booked for {(trip.end - trip.start).days} nights")])
    await agent.update_artifact(event.ref_artifact, booked, final=True)
