// Keeps a page current. An element with an id and data-live="SECONDS" is replaced by its twin from
// a new copy of the page, until the twin comes without data-live. So only the server draws anything.
//
//   data-since   sent along as `since`, so that the server can answer 204 when nothing has changed
//   data-say     read out by screen readers when it changes

const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
const SLOWEST_SECONDS = 30;

const region = () => document.querySelector("[data-live]");
const withoutTokens = (element) => element.outerHTML.replace(/name="csrf_token" value="[^"]*"/g, "");
let timer, shown, asked = 0, failures = 0;

function replace(old, fresh) {
  const focused = old.contains(document.activeElement) && document.activeElement;
  const scrolled = [...old.querySelectorAll(".wide")].map((each) => each.scrollLeft);
  if (fresh.dataset.say !== old.dataset.say) document.getElementById("said").textContent = fresh.dataset.say;
  old.replaceWith(fresh);
  fresh.querySelectorAll(".wide").forEach((each, at) => (each.scrollLeft = scrolled[at] ?? 0));
  if (!focused) return;
  const same = (each) => each.tagName === focused.tagName && each.href === focused.href && each.textContent === focused.textContent;
  const candidates = [...fresh.querySelectorAll(FOCUSABLE)];
  (candidates.find(same) ?? candidates.find((each) => each.tagName === focused.tagName))?.focus({ preventScroll: true });
}

/** With `always`, even if the data is the same: the address has changed. */
export async function refresh(always = false) {
  clearTimeout(timer);
  const old = region(), turn = ++asked, address = new URL(location);
  if (!old || document.hidden) return;
  if (old.dataset.since && !always) address.searchParams.set("since", old.dataset.since);
  try {
    const response = await fetch(address, { cache: "no-store" });
    const text = await response.text();
    if (turn !== asked) return;
    if ([401, 403, 404].includes(response.status)) return location.reload(); // That page says why.
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(old.id);
    if (fresh && withoutTokens(fresh) !== shown) {
      shown = withoutTokens(fresh);
      replace(old, fresh);
    }
    failures = 0;
  } catch {
    failures += 1;
  }
  document.getElementById("offline").hidden = failures < 2;
  wait(always && failures > 0);
}

function wait(always) {
  clearTimeout(timer);
  if (region()) timer = setTimeout(refresh, 1000 * Math.min(region().dataset.live * 2 ** failures, SLOWEST_SECONDS), always);
}

shown = region() && withoutTokens(region());
document.addEventListener("visibilitychange", () => refresh());
wait(false);
