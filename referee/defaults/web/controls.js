// Offers any game's legal moves as buttons. A move that names cards of the hand is offered once
// just those cards are chosen.

import { hand } from "/static/tables/hand.js";
import { button, chip } from "/static/tables/text.js";
import { el } from "/static/viewer/dom.js";

const sameCards = (one, other) => `${one.toSorted()}` === `${other.toSorted()}`;

export function start(page) {
  const held = hand(page);
  const ownCards = () => page.position.zones[`seat ${page.position.you}`];
  const canChoose = () => ownCards()?.includes(null) === false;
  let offers = [];

  const needing = (cards) => offers.filter((offer) => sameCards(offer.cards, cards));

  function offerButton({ move, name, cards }) {
    const words = name
      .split(" ")
      .map((word) => [cards.includes(word) ? chip(page.appearance(word)) : word, " "]);
    const verb = typeof move === "string" && cards.length ? `${page.ask} ` : "";
    const label = el("span.offer", {}, verb, words);
    return button(`offer ${JSON.stringify(move)}`, label, () => page.send(move), { main: true });
  }

  return {
    begin() {
      const { legal, names } = page.ask ? page.view : { legal: [] };
      offers = legal.map((move, at) => ({
        move,
        name: names[at],
        cards: [move].flat(Infinity).filter((part) => canChoose() && ownCards().includes(part)),
      }));
      if (!canChoose()) return;
      const most = offers.reduce((longest, { cards }) => Math.max(longest, cards.length), 0);
      const allowed = offers.flatMap(({ cards }) => cards);
      held.setCards(undefined, most ? { most, allowed } : {});
    },

    addControls(felt) {
      if (canChoose() && felt.querySelector(".near .fan")) held.addControls(felt);
      if (!page.ask) return {};
      const chosen = canChoose() ? held.cards() : [];
      const shown = [...(chosen.length ? needing(chosen) : []), ...needing([])];
      const sizes = new Set(offers.map(({ cards }) => cards.length).filter(Boolean));
      const [size] = sizes;
      const cards = sizes.size > 1 ? "cards" : size === 1 ? "a card" : `${size} cards`;
      const what = sizes.size ? cards + (needing([]).length ? " or a move" : "") : "a move";
      const question = page.ask === "play" ? "Choose" : `${page.ask}: choose`;
      return {
        prompt: el("span.offer", {}, `${question} ${what}.`),
        actions: shown.length ? [el("div.choices", {}, shown.map(offerButton))] : [],
      };
    },
  };
}
