// One game in words, as the seat `you` saw it. If `you` is null, nothing is hidden.

import { count, el, signed } from "./dom.js";
import { drawMarks } from "./marks.js";
import { wordsKey } from "./positions.js";
import { scoreSheet, verdict } from "./score.js";
import { term } from "./terms.js";

const STAGES = { powerup: " before the game", shutdown: " after its last game", game: "" };

export function narration(match, game, you, { appearance, terms }) {
  const seating = match.seatings[game.rotation];
  const names = seating.map((bot) => match.bots[bot]);
  // A bot's messages and fouls may name its cards, so other seats do not see them.
  const mayRead = (item) => you === null || seating[you] === item.bot;

  /** Who made each seat's move after `made` moves. At a table, a seat can change hands. */
  function namesAt(made) {
    const holds = ({ until }) => made < (until ?? Infinity);
    return names.map((name, seat) => game.earlier?.[seat].find(holds)?.name ?? name);
  }

  function who(seat, made = game.length) {
    const now = namesAt(made);
    const isSharedName = now.filter((name) => name === now[seat]).length > 1;
    const place = match.atTable ? `player ${seat + 1}` : `seat ${seat}`;
    return el("b", {}, isSharedName ? `${now[seat]} (${place})` : now[seat]);
  }

  const draw = {
    index: (index) => String(match.atTable ? index + 1 : index),
    card(card, words) {
      const { ink, name, short } = appearance(card);
      return el(`span.chip.${ink}`, { title: `${name} (${words})` }, short);
    },
  };

  /** `key` is one of a frame's texts: "words", "others" or "chance". */
  function textOf(move, key) {
    const state = game.states[move],
      seat = (number, words) => (match.atTable ? namesAt(move - 1)[number] : words);
    return drawMarks(state[key], state.marks?.[key], { ...draw, seat });
  }

  /** Who sat down after `made` moves. */
  function arrivals(made) {
    const [before, after] = [namesAt(made - 1), namesAt(made)];
    return after.map(
      (name, seat) =>
        name !== before[seat] && el("p.arrival", {}, `${name} takes ${before[seat]}'s seat.`),
    );
  }

  function sentence(move) {
    if (!game.states.length) return "This game was not played, because of a foul.";
    const state = game.states[move];
    const { mover, turn, chance } = state;
    return [
      move > 0 ? [who(mover, move - 1), " ", textOf(move, wordsKey(state, you))] : "The deal",
      chance &&
        (you ?? turn) === turn && [
          "; then ",
          turn !== mover && [who(turn, move), " "],
          textOf(move, "chance"),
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
      ". ",
      names.length > 1 && game.score && verdict(game.score.winners.map((seat) => who(seat))),
    );
  }

  return {
    names,
    namesAt,

    sheet: () =>
      game.score &&
      scoreSheet(game.score, {
        ...draw,
        seat: (seat) => who(seat),
        term: (key, words) => term(words, terms?.[key]),
      }),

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
          move === game.length ? messages(move) : arrivals(move),
        ),
      );
    },
  };
}
