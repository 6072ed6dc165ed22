// A game's own words, which explain themselves on a tap. A drawing exports their meanings as `terms`.

import { el, fill } from "./dom.js";

let note;

export function term(words, meaning) {
  function explain() {
    note ??= document.body.appendChild(el("p.meaning", { popover: "", role: "status" }));
    fill(note, meaning).showPopover();
  }
  return meaning
    ? el("button.term", { type: "button", title: meaning, onclick: explain }, words)
    : words;
}
