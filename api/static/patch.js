// Updates an element from a new copy, and leaves alone the forms that a person is filling in.
// Such a form never leaves the document, so it keeps its files, its text and its caret.

export const markup = (element) =>
  element.outerHTML.replace(
    /name="(csrf_token|form_key)" value="[^"]*"|<noscript>.*?<\/noscript>/gs,
    "",
  );

const all = (element, selector) => [...element.querySelectorAll(selector)];

/** Two copies of a form send the same fields to the same address. */
const identity = (form) =>
  JSON.stringify([
    form.getAttribute("action"),
    all(form, "[name]:not([name=csrf_token], [name=form_key])").map((field) =>
      field.type === "hidden" ? [field.name, field.value] : field.name,
    ),
  ]);

const edited = new WeakSet();
document.addEventListener("input", (event) => edited.add(event.target.closest("form") ?? event));

const isInUse = (form) =>
  edited.has(form) ||
  all(form, "[type=file]").some((field) => field.files.length) ||
  all(form, "input, select, textarea").includes(document.activeElement);

export function patch(old, fresh) {
  // The copy was parsed as if scripts were off.
  for (const fallback of all(fresh, "noscript")) fallback.remove();
  const copies = new Map(),
    unclaimed = new Set(all(fresh, "form"));
  for (const form of all(old, "form")) {
    const copy = [...unclaimed].find((each) => identity(each) === identity(form));
    unclaimed.delete(copy);
    if (copy && (isInUse(form) || markup(form) === markup(copy))) copies.set(form, copy);
  }
  const title = (details) => details.firstElementChild?.textContent;
  const wasOpen = new Map(all(old, "details").map((details) => [title(details), details.open]));
  for (const details of all(fresh, "details"))
    details.open = wasOpen.get(title(details)) ?? details.open;
  merge(old, fresh, copies);
  // A form that the new page has in another place must move there.
  for (const [form, copy] of copies) if (old.contains(copy)) copy.replaceWith(form);
}

/** Replaces every child but those on the way to a form that stays. */
function merge(old, fresh, copies) {
  for (const { name } of [...old.attributes])
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  const arriving = [...fresh.childNodes];
  for (const child of [...old.childNodes]) {
    const [form, copy] = [...copies].find(([each]) => child.contains(each)) ?? [];
    const at = arriving.findIndex((each) => each.contains(copy ?? null));
    if (arriving[at]?.nodeName !== child.nodeName) {
      child.remove();
      continue;
    }
    child.before(...arriving.splice(0, at));
    const counterpart = arriving.shift();
    if (child !== form) merge(child, counterpart, copies);
  }
  old.append(...arriving);
}
