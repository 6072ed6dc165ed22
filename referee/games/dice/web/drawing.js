import { el } from "/static/viewer/dom.js";
import { captioned, drawingParts, spread } from "/static/viewer/drawing.js";
import { cardPicture, suited } from "/static/viewer/pieces.js";

function die(roll) {
  const pairs = [
    [27, 27],
    [73, 27],
    [27, 50],
  ].slice(0, Math.floor(roll / 2));
  const spots = pairs
    .flatMap(([x, y]) => [
      [x, y],
      [100 - x, 100 - y],
    ])
    .concat(roll % 2 ? [[50, 50]] : []);
  const radius = roll === 1 ? 13 : 9;
  return cardPicture(
    roll === 1 ? "red" : "black",
    100,
    spots.map(([x, y]) => `<circle cx="${x}" cy="${y}" r="${radius}"/>`).join(""),
  );
}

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
