import { captioned, kit, numbered, spread } from "../kit.js";
import { jokerCard, playingCard } from "../pieces.js";

/** Also takes a joker as a meld writes it: "J=H7" in a run, "J=7" in a set. */
export function look(card) {
  if (card[0] !== "J") return playingCard(card[0], Number(card.slice(1)));
  const meaning = card.slice(2);
  if (!meaning) return jokerCard();
  return jokerCard(/^\d/.test(meaning) ? look(`S${meaning}`).short.split("♠")[0] : look(meaning).short);
}

export const mentions = { pattern: /\b(?:J(?:=[SHDC]?\d+)?|[SHDC]\d+)\b/g, look };

const { pile, row, table } = kit(look);

function meld({ name, number, cards }) {
  const jokers = name.match(mentions.pattern);
  return captioned(`Meld ${number}`, row("melds", cards, cards.map((card) => look(card === "J" ? jokers.shift() : card))));
}

export function draw(position) {
  const { zones, facts } = position;
  const melds = spread(numbered(zones, "meld").map(meld), "No melds yet");
  return table(position, [pile("Stock", zones.stock), pile("Pile", zones.pile, true), melds], (seat) => ({
    tags: [!facts.opened[seat] && "not opened"],
  }));
}
