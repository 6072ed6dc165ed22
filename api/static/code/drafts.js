// The editors' drafts, which this browser keeps for the user who is signed in.
// A draft is { text, filename, name, isSafe }, where `isSafe` means that the server has that text.

import { el } from "../viewer/dom.js";

const PREFIX = `draft ${document.body.dataset.user} `;
const signOut = document.querySelector("form[action='/logout']");

/** Undefined if the browser's storage is full or switched off. */
function stored(use) {
  try {
    return use(localStorage) ?? null;
  } catch {
    return undefined;
  }
}

export const readDraft = (key) => stored((storage) => JSON.parse(storage.getItem(PREFIX + key)));
export const removeDraft = (key) => stored((storage) => storage.removeItem(PREFIX + key));
/** Returns whether it was kept. */
export const writeDraft = (key, draft) =>
  stored((storage) => storage.setItem(PREFIX + key, JSON.stringify(draft))) !== undefined;

const keys = () =>
  (stored(Object.keys) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));

// Signing out takes the drafts along, since the next person at a shared computer could read them.
// So it asks first, if that would lose any work. This runs before forms.js looks for a question.
signOut?.addEventListener("submit", ({ target }) => {
  target.querySelector("[data-confirm]")?.remove();
  const unsent = keys()
    .map(readDraft)
    .filter((draft) => draft && !draft.isSafe);
  const question = `Signing out discards what you typed and did not upload: ${unsent.map((draft) => draft.filename).join(", ")}.`;
  if (unsent.length) target.append(el("span", { "data-confirm": question, hidden: "" }));
});

addEventListener("submit", ({ target, defaultPrevented }) => {
  if (target === signOut && !defaultPrevented) keys().forEach(removeDraft);
});
