"""A form, which becomes a result once it is submitted.

hashee-codec play examples/agents/project_form.py
"""

FORM = {
    "a2h": "0.3",
    "subtype": "form",
    "blocks": [
        {"tag": "input", "key": "name", "variant": "text", "label": "Project name", "required": True},
        {"tag": "input", "key": "description", "variant": "textarea", "label": "Description"},
        {"tag": "action", "key": "submit", "label": "Create Project", "variant": "primary"},
    ],
}


async def main(agent):
    @agent.on_event
    async def create(event):
        # The values have been checked against the form, so "name" is there and is not blank.
        done = {"tag": "status", "key": "job", "state": "done", "label": f"Created {event.values['name']}"}
        await agent.update_artifact(event.ref_artifact, {"a2h": "0.3", "subtype": "result", "blocks": [done]})

    await agent.send_artifact(FORM, title="New project", summary="Tell me what to set up")
