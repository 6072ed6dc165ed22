// Buttons, and the server's sentences with symbols for cards and names for seats.

import { el } from "../viewer/dom.js";
import { drawMarks } from "../viewer/marks.js";
import { term } from "../viewer/terms.js";

export function sentence(text) {
  return text[0].toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

export function chip(appearance) {
  return el(
    `span.chip.${appearance.ink}`,
    { role: "img", "aria-label": appearance.name },
    appearance.short,
  );
}

/** `names()` gives who sits in each seat now. */
export function textDrawer({ appearance, terms }, names) {
  const draw = {
    card: (card) => chip(appearance(card)),
    seat: (seat) => names()[seat],
    index: (index) => String(index + 1),
    term: (key, words) => term(words, terms?.[key]),
  };
  return {
    draw,
    marked: ({ words, marks }) => drawMarks(words, marks, draw),
    problem: (text, marks) => drawMarks(sentence(text), marks, draw),

    /** `earlier` names those who held a seat then, and no longer do. */
    move({ seat: mover, words, marks, earlier }) {
      const seat = (number) => earlier?.[number] ?? names()[number];
      return el(
        "span",
        {},
        el("b", {}, seat(mover)),
        " ",
        drawMarks(words, marks, { ...draw, seat }),
      );
    },
  };
}

/** `key` lets the focus find the button again after a redraw. */
export function button(key, label, onclick, { main = false, enabled = true } = {}) {
  return el(
    `button.${main ? "main" : "quiet"}`,
    { type: "button", "data-key": key, disabled: !enabled && "", onclick },
    label,
  );
}
