// One game in words, as the seat `you` knew it; null knows all.

import { count, el, signed } from "./dom.js";
import { wordsAt } from "./positions.js";

const STAGES = { powerup: " before the game", shutdown: " after its last game", game: "" };

export function story(match, game, you, mentions) {
  const seating = match.seatings[game.rotation];
  const names = seating.map((bot) => match.bots[bot]);
  // What a bot wrote, and why it fouled, may name its cards.
  const overheard = (item) => you === null || seating[you] === item.bot;

  function who(seat) {
    const twin = names.filter((name) => name === names[seat]).length > 1;
    return el("b", {}, twin ? `${names[seat]} (seat ${seat})` : names[seat]);
  }

  function withCards(words) {
    const cards = words.match(mentions.pattern) ?? [];
    return words.split(mentions.pattern).map((text, at) => {
      const look = cards[at] && mentions.look(cards[at]);
      return [text, look && el(`span.chip.${look.ink}`, { title: `${look.name} (${cards[at]})` }, look.short)];
    });
  }

  function sentence(move) {
    if (!game.states.length) return "This game was not played, because of a foul.";
    const { mover, turn, chance } = game.states[move];
    return [
      move > 0 ? [who(mover), " ", withCards(wordsAt(game, move, you))] : "The deal",
      chance && (you ?? turn) === turn && ["; then ", turn !== mover && [who(turn), " "], withCards(chance)],
    ];
  }

  /** The messages written after `made` moves, while the next was being chosen. */
  function messages(made) {
    const written = (game.messages ?? []).filter((message) => message.move === made && overheard(message));
    const lines = written.map(({ bot, text }) => `[${match.bots[bot]}] ${text}`);
    return lines.length > 0 && el("pre.written", {}, lines.join("\n"));
  }

  function ending() {
    if (game.fouls.length) {
      return game.fouls.map((foul) => el("div.problem", {},
        el("b", {}, match.bots[foul.bot]), ` fouled${STAGES[foul.stage]}: ${foul.kind.replace("_", " ")}.`,
        foul.message && overheard(foul) && el("pre", {}, foul.message)));
    }
    if (!game.states.length) return null;
    const rounds = game.states.at(-1).round;
    const scores = names.map((_, seat) => [seat ? ", " : ": ", who(seat), ` ${signed(game.payoffs[seat])}`]);
    return el("p.result", {}, "Game over", rounds > 0 && ` after ${count(rounds, "round")}`, names.length > 1 && scores, ".");
  }

  return {
    names,

    /** What is said under the table. */
    caption(move) {
      return [el("p.sentence", {}, sentence(move)), move === game.length && ending()];
    },

    /** An item for the deal and one for each move, with the messages that the move wrote. */
    items() {
      return Array.from({ length: game.length + 1 }, (_, move) => el("li", {},
        el("button", { type: "button", tabindex: -1, "data-move": move },
          el("span.ordinal", {}, move > 0 && String(move)), el("span", {}, sentence(move))),
        messages(move - 1),
        move === game.length && messages(move)));
    },
  };
}
