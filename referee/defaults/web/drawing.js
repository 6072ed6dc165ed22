// Draws any game from its zones and facts. Those named "seat N ..." go with that seat.

import { el } from "/static/viewer/dom.js";
import { captioned, drawingParts } from "/static/viewer/drawing.js";
import { namedCard } from "/static/viewer/pieces.js";

const LONGEST_ROW = 13;

export function appearance(card) {
  return namedCard(card);
}

const { pile, row, table } = drawingParts(appearance);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The entries that belong to a seat or, for null, to none, as [name, label, value]. */
function entriesOf(named, seat) {
  return Object.entries(named).flatMap(([name, value]) => {
    const [, owner, label = name] = name.match(/^seat (\d+)(?: (.+))?$/) ?? [];
    return (owner === undefined ? null : Number(owner)) === seat ? [[name, label, value]] : [];
  });
}

function drawZone([name, label, cards]) {
  if (!cards.length || cards.length > LONGEST_ROW || (cards.length > 1 && cards.includes(null)))
    return pile(capital(label), cards, true, name);
  return captioned(capital(label), row(name, cards));
}

function inWords(value) {
  if (Array.isArray(value)) return value.map(inWords).join(", ");
  if (value === null) return "–";
  if (typeof value === "object")
    return Object.entries(value)
      .map(([key, item]) => `${key} ${inWords(item)}`)
      .join(", ");
  return typeof value === "string" ? appearance(value).short : String(value);
}

function drawFact([, label, value]) {
  const text = value !== null && value !== false && inWords(value);
  if (!text) return null;
  if (text.includes("\n") || text.length > 40)
    return el("div.fact", {}, el("b", {}, capital(label)), el("pre", { tabindex: 0 }, text));
  return el("span.tag", {}, value === true ? capital(label) : `${capital(label)}: ${text}`);
}

export function draw(position) {
  const { zones, facts } = position;
  const shared = entriesOf(facts, null).map(drawFact).filter(Boolean);
  const middle = [
    entriesOf(zones, null).map(drawZone),
    shared.length > 0 && el("div.badges.facts", {}, shared),
  ];
  return table(position, middle, (seat) => ({
    beside: [
      entriesOf(facts, seat).map(drawFact),
      entriesOf(zones, seat)
        .filter(([name, label, cards]) => name !== label && cards.length)
        .map((zone) => el("div.aside", {}, drawZone(zone))),
    ],
  }));
}
