"""A pydantic-ai tool that runs only once a person has approved it. The model is scripted.

pip install pydantic-ai-slim
hashee-codec play examples/ask_approval.py
"""

from uuid import uuid4

import pydantic_ai as ai
from pydantic_ai.models.function import AgentInfo, FunctionModel

from hashee_codec.agent import Agent
from hashee_codec.authoring import payload


def scripted(messages: list[ai.ModelMessage], info: AgentInfo) -> ai.ModelResponse:
    """Stands in for a real model: it calls the tool, and then reports what came of that."""
    last = messages[-1].parts[-1]
    if isinstance(last, ai.ToolReturnPart):
        return ai.ModelResponse([ai.TextPart(str(last.content))])
    return ai.ModelResponse([ai.ToolCallPart("refund", {"order": "A-17", "euros": 40}, "call-1")])


assistant = ai.Agent(FunctionModel(scripted), output_type=[str, ai.DeferredToolRequests])


@assistant.tool_plain(requires_approval=True)
def refund(order: str, euros: int) -> str:
    return f"Refunded {euros} euros on order {order}."


async def approved(agent: Agent, run_id: str, call: ai.ToolCallPart) -> bool:
    card = payload.tool_call(
        call_id=call.tool_call_id, tool_name=call.tool_name, arguments=call.args_as_dict()
    )
    # With an id that stays the same, a step that runs again gets the first answer instead of asking twice.
    artifact_id = f"{run_id}-{call.tool_call_id}"
    try:
        event = await agent.ask(card, artifact_id=artifact_id, actions=["approve", "deny"], timeout=600)
    except TimeoutError:
        return False
    return event.ref_action == "approve"


async def main(agent: Agent, run_id: str | None = None) -> None:
    run_id = run_id or str(uuid4())
    result = await assistant.run("Refund order A-17.")
    while isinstance(result.output, ai.DeferredToolRequests):
        results = ai.DeferredToolResults()
        for call in result.output.approvals:
            results.approvals[call.tool_call_id] = await approved(agent, run_id, call)
        result = await assistant.run(message_history=result.all_messages(), deferred_tool_results=results)
    await agent.send_artifact(payload.info(body=result.output))
