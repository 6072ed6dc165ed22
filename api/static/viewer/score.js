// A finished game's score, as the referee worked it out (referee/explanations.py).

import { el } from "./dom.js";
import { drawMarks } from "./marks.js";

/** `winners` are names, as text or elements. */
export function verdict(winners) {
  if (!winners.length) return "Nobody won.";
  const before = (at) => (at === 0 ? "" : at === winners.length - 1 ? " and " : ", ");
  return [winners.map((name, at) => [before(at), name]), " won."];
}

/** `draw` is as for `drawMarks`. */
export function scoreSheet({ summary, lines }, draw) {
  const text = ({ words, marks }) => drawMarks(words, marks, draw);
  const row = (line) => el("tr", {}, el("td", {}, text(line)), el("td.number", {}, line.value));
  return el(
    "div.score-sheet",
    {},
    summary.words && el("p", {}, text(summary)),
    lines.length > 0 && el("table", { "aria-label": "How it was scored" }, lines.map(row)),
  );
}
