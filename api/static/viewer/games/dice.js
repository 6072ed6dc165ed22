import { el } from "../dom.js";
import { captioned, drawingParts, spread } from "../drawing.js";
import { die, suited } from "../pieces.js";

export function appearance(card) {
  return suited("SHCD"[Math.floor(card / 100) - 1], card % 100, { ace: 1 });
}

const { pile, row, table } = drawingParts(appearance);

export function draw(position) {
  const { zones, facts, round } = position;
  const laid = [...zones.melds];
  const melds = facts["meld sizes"].map((size) => row("melds", laid.splice(0, size)));
  const cube = el("div.die", { "data-throw": round }, facts.roll && die(facts.roll));
  return table(position, [
    pile("Deck", zones.deck),
    facts.roll && captioned(["Rolled ", el("b", {}, String(facts.roll))], cube),
    pile("Discards", zones.discards, true),
    spread(melds, "No melds yet"),
  ]);
}
