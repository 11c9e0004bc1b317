"""Tic-tac-toe. The agent holds the board; the page only draws it and reports presses.

hashee-codec play examples/agents/tic_tac_toe.py
"""

from hashee_codec import Answer
from hashee_codec.agent import Agent
from hashee_codec.authoring import Artifact

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def wins(board: list[str], mark: str) -> bool:
    return any(all(board[cell] == mark for cell in line) for line in LINES)


def result(board: list[str]) -> str | None:
    if wins(board, "X"):
        return "You win"
    if wins(board, "O"):
        return "I win"
    return "A draw" if all(board) else None


def best_move(board: list[str]) -> int:
    """Win if possible, else block, else take the best free square."""
    free = [cell for cell in (4, 0, 2, 6, 8, 1, 3, 5, 7) if not board[cell]]
    urgent = [cell for mark in "OX" for cell in free if wins([*board[:cell], mark, *board[cell + 1 :]], mark)]
    return (urgent or free)[0]


def card(board: list[str]) -> Artifact:
    state = {"board": board, "message": result(board) or "Your move", "over": bool(result(board))}
    return {"subtype": "app", "payload": {"ui": "tic_tac_toe", **state}}


async def main(agent: Agent) -> None:
    board = [""] * 9

    @agent.on_event
    async def play(event: Answer) -> None:
        cell = event.values.get("cell")
        # A second press of "Play again" can arrive when the next game has begun.
        if event.ref_action == "restart" and result(board):
            board[:] = [""] * 9
        elif type(cell) is int and 0 <= cell < 9 and not board[cell] and not result(board):
            board[cell] = "X"
            if not result(board):
                board[best_move(board)] = "O"
        await agent.update_artifact(event.ref_artifact, card(board))

    await agent.send_artifact(card(board), title="Tic-tac-toe")
