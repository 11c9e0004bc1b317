// Draws the six built-in apps. They hold no rules: each press goes to the agent, which sends the next state.

import { h, text } from "./dom.js";
import { input } from "./fields.js";
import { actions, button, heading, json, status, toneOf } from "./widgets.js";

const message = (payload) => h("p.message", { dir: "auto", "aria-live": "polite" }, text(payload.message));
const isOver = (payload) => payload.over === true || payload.gameOver === true;
const restart = (payload, answer) =>
  isOver(payload) && actions(button("Play again", "primary", () => answer("restart")));

function vote({ question, options, counts, multiple, closed }, { answer, draft }) {
  const counted = counts != null || options.some((choice) => choice?.votes != null);
  // `votes` may also list the voters.
  const countOf = (votes) => (Array.isArray(votes) ? votes.length : Number(votes) || 0);
  const tally = options.map((choice, index) => countOf(counts?.[index] ?? choice?.votes));
  const total = tally.reduce((sum, count) => sum + count, 0);
  const cast = ({ currentTarget: { form } }) => {
    const boxes = Array.from(form.querySelectorAll("input"));
    const choices = options.filter((_, index) => boxes[index].checked).map((choice) => choice?.id ?? choice);
    draft.faults.clear();
    const fault = () => !form.querySelector(":checked") && "Choose an option.";
    if (fault()) draft.faults.set(boxes[0]?.name, fault);
    answer("vote", fault() ? null : { choices });
  };
  const box = (value) =>
    multiple === true ? { type: "checkbox", name: `choice:${value}` } : { type: "radio", name: "choice", value };
  const keyOf = (choice) => JSON.stringify(choice?.id ?? choice?.value ?? choice?.label ?? choice);
  const option = (choice, index) =>
    h(
      "label.option",
      { key: keyOf(choice) },
      h("input", box(keyOf(choice))),
      h("span.label", { dir: "auto" }, text(choice?.label ?? choice?.id ?? choice)),
      counted && [
        h("span.count", {}, tally[index]),
        h("progress", { max: total || 1, value: tally[index], "aria-hidden": true }),
      ],
    );
  return [
    h(
      "fieldset.options",
      { disabled: closed === true },
      question != null && h("legend.heading", { dir: "auto" }, text(question)),
      options.map(option),
    ),
    h(
      "div.line",
      {},
      closed !== true && button("Vote", "primary", cast),
      counted && h("span.muted", {}, `${total} ${total === 1 ? "vote" : "votes"}${closed === true ? " · closed" : ""}`),
    ),
  ];
}

function progress({ title, percent, status: state, eta_s: secondsLeft, steps }) {
  const step = (one) =>
    h(
      "li",
      { "data-tone": toneOf(one?.state) },
      h("span", { dir: "auto" }, text(one?.label ?? one)),
      h("span.muted", {}, text(one?.state)),
    );
  return [status({ label: title, state, percent, secondsLeft }), steps && h("ol.steps", {}, steps.map(step))];
}

/** A square board, given as rows or as one list. */
function cellsOf(board, side) {
  const cells = board == null ? Array(side * side).fill(null) : board.flat();
  if (cells.length !== side * side) throw new TypeError("the board is not of this game's size");
  return cells;
}

function ticTacToe(payload, { answer }) {
  const square = (cell, index) => {
    const mark = text(cell || "").trim();
    // Not `disabled`, which would take the keyboard's place away with each move.
    const taken = mark !== "" || isOver(payload);
    const label = `Row ${Math.floor(index / 3) + 1}, column ${(index % 3) + 1}: ${mark || "empty"}`;
    const onclick = () => void (taken || answer("move", { cell: index }));
    return h(
      "button",
      { type: "button", "aria-label": label, "aria-disabled": taken, "data-mark": mark, onclick },
      mark,
    );
  };
  return [h("div.squares", {}, cellsOf(payload.board, 3).map(square)), message(payload), restart(payload, answer)];
}

const ARROWS = { left: "←", up: "↑", down: "↓", right: "→" };

function tiles2048(payload, { answer }) {
  const over = isOver(payload);
  const onkeydown = (event) => {
    const direction = event.key.replace("Arrow", "").toLowerCase();
    if (over || !Object.hasOwn(ARROWS, direction) || event.altKey || event.metaKey) return;
    event.preventDefault();
    // A held key repeats faster than a relay takes frames, and the game would go on after its release.
    if (!event.repeat) answer("move", { direction });
  };
  const tile = (value) =>
    h(
      "span",
      { "data-rank": value > 0 && Math.min(Math.round(Math.log2(value)), 11), "data-long": value > 9999 },
      text(value || ""),
    );
  const score = (name, points) => points != null && h("span.score", {}, `${name} `, h("strong", {}, text(points)));
  const arrow = ([direction, sign]) =>
    button(sign, "secondary", () => answer("move", { direction }), { "aria-label": `Move ${direction}`, onkeydown });
  return [
    h("div.line.scoreline", {}, score("Score", payload.score ?? 0), score("Best", payload.bestScore)),
    h(
      "div.tiles",
      { tabindex: 0, role: "group", "aria-label": "Board. The arrow keys move the tiles.", onkeydown },
      cellsOf(payload.board, 4).map(tile),
    ),
    message({ message: payload.message || (over ? "Game over" : "") }),
    over ? restart(payload, answer) : h("div.actions.arrows", {}, Object.entries(ARROWS).map(arrow)),
  ];
}

/** One box and its button. The box is emptied at once, and gets its text back if the answer does not count. */
function ask(block, label, action, { answer, draft, redraw }) {
  const press = async ({ currentTarget: { form } }) => {
    const [{ name, value }, values] = [form.querySelector("[name]"), draft.read(form)];
    if (values) draft.entries.delete(name);
    if ((await answer(action, values)) || draft.entries.has(name)) return;
    draft.entries.set(name, value);
    redraw();
  };
  return h("div.ask", {}, input({ ...block, required: true }), button(label, "primary", press));
}

function guessNumber(payload, context) {
  const { question, min = 1, max = 100, guesses } = payload;
  const box = { key: "number", label: `A number from ${text(min)} to ${text(max)}`, variant: "integer", min, max };
  const guess = (one) => h("li.chip", {}, h("strong", {}, text(one?.number ?? one)), one?.hint && ` ${text(one.hint)}`);
  return [
    heading(question),
    guesses?.length > 0 && h("ol.guesses", {}, guesses.map(guess)),
    message(payload),
    restart(payload, context.answer) || ask(box, "Guess", "guess", context),
  ];
}

function textForm(payload, context) {
  const box = {
    key: "text",
    label: payload.question ?? "Your answer",
    variant: "textarea",
    placeholder: text(payload.placeholder),
  };
  return [ask(box, "Send", "submit", context), message(payload)];
}

const fallback = (payload, { answer }) => [
  json(payload, payload.ui),
  actions(button("Respond", "primary", () => answer("submit"))),
];

const APPS = new Map(
  Object.entries({
    vote_card: vote,
    progress_card: progress,
    tic_tac_toe: ticTacToe,
    2048: tiles2048,
    guess_number: guessNumber,
    text_form: textForm,
  }),
);

export function drawApp(payload, context) {
  try {
    return (APPS.get(payload.ui) ?? fallback)(payload, context);
  } catch {
    // Nothing has checked an app's payload, so one that does not fit its renderer is shown as it is.
    return fallback(payload, context);
  }
}
