// What every form shares: it is sent once, and asks first if it cannot be undone.
//
//   data-confirm  a question to ask before the form is sent; see `confirmation` in parts.html
//
// The server also ignores a form that arrives twice (api/repeats.py).

import { el } from "./viewer/dom.js";

/** After this the form works again, since a download or a stopped request leaves the page open. */
const SENDING_MS = 5000;

const sentAt = new WeakMap();
let agreedTo;

/** Asks, and resolves to whether the person agreed. `label` names the act, as "Retire". */
export function confirmed(question, label) {
  const dialog = el(
    "dialog.panel.narrow",
    { role: "alertdialog", "aria-label": label, "aria-describedby": "question" },
    el("p", { id: "question" }, question),
    el(
      "form.row",
      { method: "dialog" },
      el("button.danger", { value: "yes" }, label),
      el("button.quiet", { autofocus: "" }, "Not now"),
    ),
  );
  // The second click of a double click must not take the focus from "Not now".
  dialog.addEventListener("mousedown", (event) => event.detail > 1 && event.preventDefault());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

/** For a button that is not a form's: ignores a double click, and any click until `act` is done. */
export function once(act) {
  let isActing = false;
  return async (...details) => {
    if (isActing || details[0]?.detail > 1) return;
    isActing = true;
    try {
      await act(...details);
    } finally {
      isActing = false;
    }
  };
}

// The second click of a double click may land on the next page, or on the question.
document.addEventListener("click", (event) => {
  const button = event.target.closest?.("form button");
  if (event.detail > 1 && button?.type === "submit") event.preventDefault();
});

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (Date.now() - sentAt.get(form) < SENDING_MS) return event.preventDefault();
  const question = form.querySelector("[data-confirm]")?.dataset.confirm;
  if (!question || form === agreedTo) return sentAt.set(form, Date.now());
  event.preventDefault();
  if (!(await confirmed(question, (submitter ?? form.querySelector("button")).textContent))) return;
  agreedTo = form;
  form.requestSubmit(submitter);
  agreedTo = undefined;
});

// Whoever comes back to a page and sends its form again means it.
addEventListener("pageshow", () => {
  for (const field of document.querySelectorAll("[name=form_key]")) {
    field.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
    sentAt.delete(field.form);
  }
});
