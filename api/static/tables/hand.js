// A hand of cards that a person can sort, arrange and choose from.

import { el } from "../viewer/dom.js";
import { SORTS, handle, newPiece, oneTabStop, pieceButton, reconcile } from "./handling.js";
import { button, chip } from "./words.js";

export function hand(desk, onChoice = desk.redraw) {
  const saved = desk.recall("hand") ?? { cards: [], sort: "suit" };
  let pieces = saved.cards.map(newPiece), sort = saved.sort, chosen = [], rules = {};

  function arrange(order, newSort = null) {
    sort = newSort;
    pieces = sort ? order.sort(SORTS[sort](desk.look)) : order;
    desk.remember("hand", { cards: pieces.map((piece) => piece.card), sort });
  }

  function place(id, index) {
    const others = (part) => part.filter((piece) => piece.id !== id);
    arrange([...others(pieces.slice(0, index)), pieces.find((piece) => piece.id === id), ...others(pieces.slice(index))].filter(Boolean));
    desk.redraw();
  }

  handle(desk.holder, {
    carried: (id) => [id],
    drop: ([id], { index }) => place(id, index),
    nudge(id, by) {
      const at = pieces.findIndex((piece) => piece.id === id);
      place(id, by < 0 ? Math.max(at - 1, 0) : at + 2);
    },
    tap(id) {
      const piece = pieces.find((each) => each.id === id);
      if (!rules.most || !piece) return;
      if (chosen.includes(piece) && rules.confirm) return rules.confirm(piece.card);
      chosen = chosen.includes(piece) ? chosen.filter((other) => other !== piece) : [...chosen, piece].slice(-rules.most);
      desk.say(null);
      onChoice();
    },
  });

  const cards = () => chosen.map((piece) => piece.card);

  return {
    cards,
    chips: () => cards().map((card) => [" ", chip(desk.look(card))]),

    /** `most` cards may be chosen; those not `allowed` are dimmed; `confirm` hears a second tap. */
    hold(held = desk.position.zones[`seat ${desk.position.you}`], newRules = {}) {
      const { kept, added } = reconcile([pieces], held);
      arrange([...kept.flat(), ...added], sort);
      chosen = [];
      rules = newRules;
    },

    /** The button that sends the one chosen card. */
    sendButton(verb) {
      return button("send", [verb, this.chips()], () => desk.send(cards()[0]), { main: true, enabled: chosen.length === 1 });
    },

    furnish(felt) {
      const drawn = felt.querySelector(".near .fan");
      const terms = { role: "group", "aria-label": "Your hand", "data-place": drawn.dataset.place, "data-area": "hand", "data-row": 0, "--pieces": pieces.length };
      const fan = el("div.fan.held", terms, pieces.map((piece) =>
        pieceButton(piece, desk.look(piece.card), { chosen: chosen.includes(piece), classes: rules.allowed?.includes(piece.card) === false ? "dim" : "" })));
      oneTabStop(fan);
      drawn.replaceWith(fan);
      const sorter = (name) => button(`sort ${name}`, `Sort by ${name}`, () => {
        arrange(pieces, name);
        desk.redraw(200);
      });
      felt.querySelector(".near .seat").append(el("div.tools", {}, sorter("suit"), sorter("rank")));
    },
  };
}

/** Lets a tap on a pile of the drawing do what its button does. */
export function tappable(felt, place, deed) {
  const pile = felt.querySelector(`[data-place="${place}"]`);
  pile.classList.add("offered");
  pile.addEventListener("click", deed);
}

/** The choice between the stock and the top of the pile, with the move for each. */
export function drawChoice(desk, felt, top, moves) {
  tappable(felt, "Stock", () => desk.send(moves.stock));
  tappable(felt, "Pile", () => desk.send(moves.pile));
  return {
    prompt: "Take a card.",
    actions: [
      button("stock", "Draw from the stock", () => desk.send(moves.stock), { main: true }),
      button("pile", ["Take ", chip(desk.look(top))], () => desk.send(moves.pile), { main: true }),
    ],
  };
}
