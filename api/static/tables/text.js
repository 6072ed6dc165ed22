// Buttons, and the server's sentences with symbols for cards and names for seats.

import { el } from "../viewer/dom.js";
import { drawMarks } from "../viewer/marks.js";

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
export function textDrawer(appearance, names) {
  const draw = { card: (card) => chip(appearance(card)), seat: (seat) => names()[seat] };
  return {
    problem: (text, marks) => drawMarks(sentence(text), marks, draw),
    move: ({ seat, words, marks }) =>
      el("span", {}, el("b", {}, names()[seat]), " ", drawMarks(words, marks, draw)),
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
