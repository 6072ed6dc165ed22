// The server's sentences, with pictures for cards and names for seats. All of it stays text.

import { el } from "../viewer/dom.js";

export function sentence(text) {
  return text[0].toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

export function chip(look) {
  return el(`span.chip.${look.ink}`, { role: "img", "aria-label": look.name }, look.short);
}

export function wording(mentions, scene) {
  function withCards(text) {
    const cards = text.match(mentions.pattern) ?? [];
    return text.split(mentions.pattern).map((part, at) => [
      part.replace(/\bseat (\d)/g, (whole, seat) => scene().names[seat] ?? whole),
      cards[at] && chip(mentions.look(cards[at])),
    ]);
  }

  const told = ({ seat, words }) => el("span", {}, el("b", {}, scene().names[seat]), " ", withCards(words));
  return { withCards, told };
}

/** `key` lets the focus find the button again after a redraw. */
export function button(key, label, onclick, { main = false, enabled = true } = {}) {
  return el(`button.${main ? "main" : "quiet"}`, { type: "button", "data-key": key, disabled: !enabled && "", onclick }, label);
}
