// A hand of cards that a person can sort, arrange and choose from.

import { el } from "../viewer/dom.js";
import { handleGestures, newPiece, oneTabStop, pieceButton, reconcile, SORTS } from "./gestures.js";
import { button, chip } from "./text.js";

export function hand(page, onChoice = page.redraw) {
  const saved = page.recall("hand") ?? { cards: [], sort: "suit" };
  let pieces = saved.cards.map(newPiece),
    sort = saved.sort,
    chosen = [],
    rules = {};

  function arrange(order, newSort = null) {
    sort = newSort;
    pieces = sort ? order.sort(SORTS[sort](page.appearance)) : order;
    page.remember("hand", { cards: pieces.map((piece) => piece.card), sort });
  }

  function place(id, index) {
    const others = (part) => part.filter((piece) => piece.id !== id);
    arrange(
      [
        ...others(pieces.slice(0, index)),
        pieces.find((piece) => piece.id === id),
        ...others(pieces.slice(index)),
      ].filter(Boolean),
    );
    page.redraw();
  }

  handleGestures(page.holder, {
    draggedIds: (id) => [id],
    drop: ([id], { index }) => place(id, index),
    nudge(id, by) {
      const at = pieces.findIndex((piece) => piece.id === id);
      place(id, by < 0 ? Math.max(at - 1, 0) : at + 2);
    },
    tap(id) {
      const piece = pieces.find((each) => each.id === id);
      if (!rules.most || !piece) return;
      chosen = chosen.includes(piece)
        ? chosen.filter((other) => other !== piece)
        : [...chosen, piece].slice(-rules.most);
      page.showProblem(null);
      onChoice();
    },
  });

  const cards = () => chosen.map((piece) => piece.card);

  return {
    cards,
    chips: () => cards().map((card) => [" ", chip(page.appearance(card))]),

    /** `most` cards may be chosen, and those not `allowed` are dimmed. */
    setCards(held = page.position.zones[`seat ${page.position.you}`], newRules = {}) {
      const { kept, added } = reconcile([pieces], held);
      arrange([...kept.flat(), ...added], sort);
      chosen = [];
      rules = newRules;
    },

    /** The button that sends the one chosen card. */
    sendButton(verb) {
      return button("send", [verb, this.chips()], () => page.send(cards()[0]), {
        main: true,
        enabled: chosen.length === 1,
      });
    },

    addControls(felt) {
      const drawn = felt.querySelector(".near .fan");
      const attributes = {
        role: "group",
        "aria-label": "Your hand",
        "data-place": drawn.dataset.place,
        "data-area": "hand",
        "data-row": 0,
        "--pieces": pieces.length,
      };
      const fan = el(
        "div.fan.held",
        attributes,
        pieces.map((piece) =>
          pieceButton(piece, page.appearance(piece.card), {
            chosen: chosen.includes(piece),
            classes: rules.allowed?.includes(piece.card) === false ? "dim" : "",
          }),
        ),
      );
      oneTabStop(fan);
      drawn.replaceWith(fan);
      const sorter = (name) =>
        button(`sort ${name}`, `Sort by ${name}`, () => {
          arrange(pieces, name);
          page.redraw(200);
        });
      felt.querySelector(".near .seat").append(el("div.tools", {}, sorter("suit"), sorter("rank")));
    },
  };
}

/** Makes a drawn pile clickable. */
export function makeClickable(felt, place, action) {
  const pile = felt.querySelector(`[data-place="${place}"]`);
  pile.classList.add("offered");
  pile.addEventListener("click", action);
}

/** The choice between the stock and the top of the pile, with the move for each. */
export function drawChoice(page, felt, top, moves) {
  makeClickable(felt, "Stock", () => page.send(moves.stock));
  makeClickable(felt, "Pile", () => page.send(moves.pile));
  return {
    prompt: "Take a card.",
    actions: [
      button("stock", "Draw from the stock", () => page.send(moves.stock), { main: true }),
      button("pile", ["Take ", chip(page.appearance(top))], () => page.send(moves.pile), {
        main: true,
      }),
    ],
  };
}
