"""A form, which becomes a result once it is submitted.

hashee-codec play examples/agents/project_form.py
"""

from hashee_codec.agent import Agent

FORM = {
    "a2h": "0.3",
    "subtype": "form",
    "blocks": [
        {"tag": "input", "key": "name", "variant": "text", "label": "Project name", "required": True},
        {"tag": "input", "key": "description", "variant": "textarea", "label": "Description"},
        {"tag": "action", "key": "submit", "label": "Create Project", "variant": "primary"},
    ],
}


async def main(agent: Agent) -> None:
    answer = await agent.ask(FORM, title="New project", summary="Tell me what to set up")
    # The values have been checked against the form, so "name" is there and is not blank.
    name, description = answer.values["name"], answer.values.get("description")
    print(f"Created {name!r} for {answer.sender_id}")

    # Table cells are plain text, so nothing that was typed is read as Markdown.
    blocks = [
        {"tag": "status", "key": "job", "state": "done", "label": "Project created"},
        {"tag": "table", "key": "project", "columns": ["Name", "Description"], "rows": [[name, description]]},
    ]
    result = {"a2h": "0.3", "subtype": "result", "blocks": blocks}
    await agent.update_artifact(answer.ref_artifact, result, final=True)
