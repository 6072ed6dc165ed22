// The parts that every game's drawing uses. A drawing is a game's web/drawing.js, which exports:
//
//   appearance(card)  how to name and draw a card (pieces.js)
//   draw(position)    the table, as an element
//   terms             optional: the meanings of the game's own words (terms.js)
//
// A position is plain data:
//
//   names    who sits in each seat          you      the seat whose knowledge this is, or null
//   turn     who moves next, or null        round    the round in progress
//   zones    each zone's cards by its name; a card that is hidden is null
//   facts    what else is known, by name    payoffs  by seat once the game is over, or null
//   atTable  whether people play it, who go by their names and count from 1

import { count, el, signed } from "./dom.js";

/** Pieces with another `noun` get no overlap, and the table the class "of-NOUNs" to style. */
export function drawingParts(appearance, noun = "card") {
  function piece(card, face) {
    const element = el(
      `span.piece.${face ? "face" : "back"}`,
      { "data-card": card ?? "" },
      face?.draw(),
    );
    if (face) element.title = `${face.name} (${card})`;
    return element;
  }

  /** `place` names where the pieces lie, which tells motion.js which of them have moved. */
  function group(kind, place, label, pieces) {
    const attributes = {
      role: "img",
      "aria-label": label,
      "data-place": place,
      "--pieces": pieces.length,
    };
    return el(`div.${kind}`, attributes, pieces);
  }

  /** Cards side by side, in the order given. */
  function row(
    place,
    cards,
    appearances = cards.map((card) => (card === null ? null : appearance(card))),
  ) {
    const label = cards.includes(null)
      ? count(cards.length, `hidden ${noun}`)
      : appearances.map((face) => face.name).join(", ");
    const pieces = cards.map((card, at) => piece(card, appearances[at]));
    return group("fan", place, label || `no ${noun}s`, pieces);
  }

  function hand(place, cards) {
    return row(
      place,
      cards.includes(null)
        ? cards
        : [...cards].sort((a, b) => appearance(a).order - appearance(b).order),
    );
  }

  /** Cards on top of one another, the last one uppermost. */
  function stack(place, cards, faceUp = false) {
    const shown = (card, at) => faceUp && card !== null && at >= cards.length - 3;
    const pieces = cards.map((card, at) => piece(card, shown(card, at) ? appearance(card) : null));
    const top = pieces.at(-1)?.title;
    return group("heap", place, count(cards.length, noun) + (top ? `, ${top} on top` : ""), pieces);
  }

  function pile(caption, cards, faceUp = false, place = caption) {
    return captioned(
      [caption, " ", el("b", {}, String(cards.length))],
      stack(place, cards, faceUp),
    );
  }

  function seat(position, number, { tags = [], beside } = {}) {
    const cards = position.zones[`seat ${number}`],
      payoff = position.payoffs?.[number];
    const alone = position.names.length === 1,
      toMove = position.turn === number && !alone;
    const nameplate = el(
      "div.plate",
      {},
      !alone &&
        !position.atTable &&
        el(
          "span.seat-number",
          { role: "img", "aria-label": `Seat ${number}`, title: `Seat ${number}` },
          String(number),
        ),
      el("b.name", { title: position.names[number] }, position.names[number]),
      alone && cards && el("span.detail", {}, count(cards.length, noun)),
      toMove && el("span.to-move", { role: "img", "aria-label": "to move", title: "To move" }),
      payoff !== undefined &&
        !alone &&
        el(`span.tag.${payoff > 0 ? "gold" : ""}`, {}, signed(payoff)),
    );
    return el(
      `div.seat.${toMove ? "moving" : ""}`,
      {},
      nameplate,
      cards && hand(`seat ${number}`, cards),
      el(
        "div.badges",
        {},
        tags.filter(Boolean).map((tag) => el("span.tag", {}, tag)),
        beside,
      ),
    );
  }

  /** The nearest seat is at the bottom, and the others follow it clockwise along the top. */
  function table(position, middle, extras = () => ({})) {
    const seats = position.names.length;
    const [near, ...far] = position.names.map((_, offset) => {
      const number = ((position.you ?? position.near ?? 0) + offset) % seats;
      return seat(position, number, extras(number));
    });
    return el(
      `div.felt.of-${noun}s`,
      { "data-seats": seats },
      far.length > 0 && el("div.far", {}, far),
      el("div.middle", {}, middle),
      el("div.near", {}, near),
    );
  }

  return { row, hand, stack, pile, table };
}

export function captioned(caption, ...content) {
  return el("div.spot", {}, content, el("span.caption", {}, caption));
}

/** The melds on the table, or `otherwise` in words. */
export function spread(melds, otherwise) {
  return el("div.spread", {}, melds.length ? melds : el("span.caption", {}, otherwise));
}

/** The zones named "WORD 0", "WORD 1" and so on, in order. */
export function numbered(zones, word) {
  return Object.entries(zones)
    .filter(([name]) => name.startsWith(`${word} `))
    .map(([name, cards]) => ({ name, cards, number: parseInt(name.slice(word.length), 10) }))
    .sort((a, b) => a.number - b.number);
}
