import { captioned, drawingParts, numbered, spread } from "/static/viewer/drawing.js";
import { jokerCard, playingCard } from "/static/viewer/pieces.js";
import { term } from "/static/viewer/terms.js";

export const terms = {
  meld: "A meld is three or more cards of one rank, or a run of one suit. Court cards count 10, and the ace 1.",
  opening:
    "A player opens with a first meld of enough value. Until then they can lay nothing else.",
  penalty:
    "A penalty is the value of a hand, with 10 for a court card and 25 for a joker. It is 80 for never opening.",
};

/** Also takes a joker as a meld writes it: "J=H7" in a run, "J=7" in a set. */
export function appearance(card) {
  if (card[0] !== "J") return playingCard(card[0], Number(card.slice(1)));
  const meaning = card.slice(2);
  if (!meaning) return jokerCard();
  return jokerCard(
    /^\d/.test(meaning) ? appearance(`S${meaning}`).short.split("♠")[0] : appearance(meaning).short,
  );
}

const { pile, row, table } = drawingParts(appearance);

function meld({ number, cards }, { facts, atTable }) {
  const jokers = [...facts.jokers[number]];
  return captioned(
    `Meld ${atTable ? number + 1 : number}`,
    row(
      "melds",
      cards,
      cards.map((card) => appearance(card === "J" ? jokers.shift() : card)),
    ),
  );
}

export function draw(position) {
  const { zones, facts } = position;
  const melds = spread(
    numbered(zones, "meld").map((zone) => meld(zone, position)),
    "No melds yet",
  );
  return table(
    position,
    [pile("Stock", zones.stock), pile("Pile", zones.pile, true), melds],
    (seat) => ({
      tags: [!facts.opened[seat] && term("not opened", terms.opening)],
    }),
  );
}
