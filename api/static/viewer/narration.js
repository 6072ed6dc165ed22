// One game in words, as the seat `you` saw it. If `you` is null, nothing is hidden.

import { count, el, signed } from "./dom.js";
import { drawMarks } from "./marks.js";
import { wordsKey } from "./positions.js";

const STAGES = { powerup: " before the game", shutdown: " after its last game", game: "" };

export function narration(match, game, you, appearance) {
  const seating = match.seatings[game.rotation];
  const names = seating.map((bot) => match.bots[bot]);
  // A bot's messages and fouls may name its cards, so other seats do not see them.
  const mayRead = (item) => you === null || seating[you] === item.bot;

  function who(seat) {
    const isSharedName = names.filter((name) => name === names[seat]).length > 1;
    return el("b", {}, isSharedName ? `${names[seat]} (seat ${seat})` : names[seat]);
  }

  const draw = {
    seat: (_, words) => words,
    card(card, words) {
      const { ink, name, short } = appearance(card);
      return el(`span.chip.${ink}`, { title: `${name} (${words})` }, short);
    },
  };

  /** `key` is one of a frame's texts: "words", "others" or "chance". */
  const textOf = (state, key) => drawMarks(state[key], state.marks?.[key], draw);

  function sentence(move) {
    if (!game.states.length) return "This game was not played, because of a foul.";
    const state = game.states[move];
    const { mover, turn, chance } = state;
    return [
      move > 0 ? [who(mover), " ", textOf(state, wordsKey(state, you))] : "The deal",
      chance &&
        (you ?? turn) === turn && [
          "; then ",
          turn !== mover && [who(turn), " "],
          textOf(state, "chance"),
        ],
    ];
  }

  /** The messages written after `made` moves, while the next was being chosen. */
  function messages(made) {
    const written = (game.messages ?? []).filter(
      (message) => message.move === made && mayRead(message),
    );
    const lines = written.map(({ bot, text }) => `[${match.bots[bot]}] ${text}`);
    return lines.length > 0 && el("pre.written", {}, lines.join("\n"));
  }

  function ending() {
    if (game.fouls.length) {
      return game.fouls.map((foul) =>
        el(
          "div.problem",
          {},
          el("b", {}, match.bots[foul.bot]),
          ` fouled${STAGES[foul.stage]}: ${foul.kind.replace("_", " ")}.`,
          foul.message && mayRead(foul) && el("pre", {}, foul.message),
        ),
      );
    }
    if (!game.states.length) return null;
    const rounds = game.states.at(-1).round;
    const scores = names.map((_, seat) => [
      seat ? ", " : ": ",
      who(seat),
      ` ${signed(game.payoffs[seat])}`,
    ]);
    return el(
      "p.result",
      {},
      "Game over",
      rounds > 0 && ` after ${count(rounds, "round")}`,
      names.length > 1 && scores,
      ".",
    );
  }

  return {
    names,

    /** The text under the table. */
    caption(move) {
      return [el("p.sentence", {}, sentence(move)), move === game.length && ending()];
    },

    /** An item for the deal and one for each move, with the messages that the move wrote. */
    items() {
      return Array.from({ length: game.length + 1 }, (_, move) =>
        el(
          "li",
          {},
          el(
            "button",
            { type: "button", tabindex: -1, "data-move": move },
            el("span.ordinal", {}, move > 0 && String(move)),
            el("span", {}, sentence(move)),
          ),
          messages(move - 1),
          move === game.length && messages(move),
        ),
      );
    },
  };
}
