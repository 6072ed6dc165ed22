import { count, el } from "/static/viewer/dom.js";
import { captioned, drawingParts } from "/static/viewer/drawing.js";
import { suited } from "/static/viewer/pieces.js";
import { term } from "/static/viewer/terms.js";
import { TERMS } from "./terms.js";
import { EXCUSE, TAROT_HEIGHT, trump } from "./trumps.js";

export const terms = TERMS;

export function appearance(card) {
  if (card === "EX") return EXCUSE;
  const rank = Number(card.slice(1));
  if (card[0] === "T") return trump(rank);
  return suited(card[0], rank, {
    court: ["jack", "knight", "queen", "king"][rank - 11],
    ace: 1,
    height: TAROT_HEIGHT,
  });
}

const { hand, stack, table } = drawingParts(appearance);

/** The trick in progress. A finished one stays in view until the next is led. */
function shownTrick({ zones, facts }) {
  const [leader, cards, winner] = (!zones.trick.length && facts["last trick"]) || [
    facts.leader,
    zones.trick,
    null,
  ];
  return { leader, cards, winner };
}

/** A term, which explains itself on a tap. */
export const explained = (key, words = key) => term(words, TERMS[key]);

function drawTrick({ names, you, atTable }, { leader, cards, winner }) {
  const nameOf = (seat) => (seat === you ? "You" : names[seat].replace("house:", ""));
  return el(
    "div.trick",
    {},
    names.map((_, offset) => {
      const seat = (leader + offset) % names.length;
      const label = atTable ? nameOf(seat) : `Seat ${seat}`;
      const caption = seat === winner ? el("span.tag.gold", {}, "✓ ", label) : label;
      return captioned(caption, stack("trick", cards.slice(offset, offset + 1), true));
    }),
  );
}

export function draw(position) {
  const { zones, facts, round } = position;
  const trick = shownTrick(position);
  const aside = (caption, cards) =>
    cards.length > 0 &&
    el(
      round ? "div.aside" : "div",
      {},
      captioned(explained(caption.toLowerCase(), caption), hand(caption, cards)),
    );
  const middle = [
    round > 0 && drawTrick(position, trick),
    aside("Dog", zones.dog),
    aside("Discard", zones.discard),
  ];
  return table(position, middle, (seat) => {
    const won = zones[`won by seat ${seat}`],
      isTaker = seat === facts.taker;
    const gathered = seat === trick.winner ? won.slice(0, -trick.cards.length) : won;
    const tricks = count(won.length / position.names.length, "trick");
    const bid = facts.bids[seat] && explained(facts.bids[seat].replace("_", " "));
    return {
      tags: [
        round > 0 ? isTaker && [explained("taker"), ", ", bid] : bid,
        isTaker && facts.called && `calls ${appearance(facts.called).short}`,
        isTaker && facts.slam && explained("slam"),
        seat === facts.partner && explained("partner"),
      ],
      beside: won.length > 0 && el("span.won", {}, stack(`won ${seat}`, gathered), tricks),
    };
  });
}
