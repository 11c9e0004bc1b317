"""2048, which outlasts a card's 100 updates.

After 99 the Agent rolls over: it ends the card and goes on in a new one. The id that `send_artifact`
gave keeps working, so the game has nothing to do about it.

hashee-codec play examples/agents/game_2048.py
"""

import random

from hashee_codec import Answer
from hashee_codec.agent import Agent
from hashee_codec.authoring import Artifact

ROWS = [[4 * row + column for column in range(4)] for row in range(4)]
COLUMNS = [list(column) for column in zip(*ROWS, strict=True)]
# For each direction, the lines of cells, each starting at the wall that its tiles slide to.
LINES = {"left": ROWS, "right": [r[::-1] for r in ROWS], "up": COLUMNS, "down": [c[::-1] for c in COLUMNS]}


def slide(board: list[int], direction: str) -> tuple[list[int], int]:
    """The board after a move, and the points for it."""
    new, points = [0] * 16, 0
    for line in LINES[direction]:
        tiles = [board[cell] for cell in line if board[cell]]
        for cell in line:
            if tiles:
                new[cell] = tiles.pop(0)
            if tiles and tiles[0] == new[cell]:
                new[cell] += tiles.pop(0)
                points += new[cell]
    return new, points


def add_tile(board: list[int]) -> list[int]:
    board[random.choice([cell for cell in range(16) if not board[cell]])] = 2 if random.random() < 0.9 else 4
    return board


def is_over(board: list[int]) -> bool:
    return all(slide(board, direction)[0] == board for direction in LINES)


def card(board: list[int], score: int, best: int) -> Artifact:
    rows = [[board[cell] for cell in row] for row in ROWS]
    state = {"board": rows, "score": score, "bestScore": best, "gameOver": is_over(board)}
    return {"subtype": "app", "payload": {"ui": "2048", **state}}


async def main(agent: Agent) -> None:
    board, score, best = add_tile(add_tile([0] * 16)), 0, 0

    @agent.on_event
    async def move(event: Answer) -> None:
        nonlocal board, score, best
        # A second press of "Play again" can arrive when the next game has begun.
        if event.ref_action == "restart" and is_over(board):
            board, score = add_tile(add_tile([0] * 16)), 0
        elif event.values.get("direction") in list(LINES):
            new, points = slide(board, event.values["direction"])
            if new != board:
                board, score = add_tile(new), score + points
                best = max(best, score)
        await agent.update_artifact(event.ref_artifact, card(board, score, best))

    await agent.send_artifact(card(board, score, best), title="2048")
