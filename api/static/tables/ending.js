// The end of a game: who won, the scores, and what can come next.

import { once } from "../forms.js";
import { count, el, signed } from "../viewer/dom.js";
import { scoreSheet, verdict } from "../viewer/score.js";
import { button } from "./text.js";

export function result({ seats, you, scene }) {
  if (seats.length === 1)
    return el("b", {}, `You are out after ${count(-seats[0].payoff, "round")}.`);
  const others = scene.winners.filter((seat) => seat !== you).map((seat) => seats[seat].name);
  return el(
    "b",
    {},
    "Game over. ",
    verdict(scene.winners.includes(you) ? ["You", ...others] : others),
  );
}

export function scores({ seats, you, scene }, draw) {
  const alone = scene.names.length === 1;
  const ranked = [...seats].sort((a, b) => b.payoff - a.payoff);
  const row = (seat) =>
    el(
      `tr.${seat === seats[you] ? "own" : ""}`,
      {},
      el("td.number", {}, `${1 + ranked.filter((other) => other.payoff > seat.payoff).length}.`),
      el("th", { scope: "row" }, seat.name),
      el("td.number", {}, alone ? count(-seat.payoff, "round") : signed(seat.payoff)),
    );
  return [
    el("table.totals", {}, el("caption", {}, "Scores"), ranked.map(row)),
    scoreSheet(scene.score, draw),
  ];
}

export function nextSteps(table, server, attempt) {
  const again = async () => location.assign(`/tables/${(await server.call("/rematch", {})).id}`);
  const label = table.rematch ? "Join the rematch" : "Play again";
  return [
    button(
      "rematch",
      label,
      once(() => attempt(again)),
      { main: true },
    ),
    el("a", { href: `/tables/${table.id}/replay` }, "Watch the replay"),
  ];
}
