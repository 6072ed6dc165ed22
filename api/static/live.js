// Keeps a page current, so that only the server renders it. The page is fetched again and again, and
// the element with an id and data-live="SECONDS" is replaced, until it comes without data-live.
//
//   data-since   sent along as `since`, so that the server can answer 204 when nothing has changed
//   data-say     read out by screen readers when it changes

const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
const SLOWEST_SECONDS = 30;

const region = () => document.querySelector("[data-live]");
const withoutTokens = (element) =>
  element.outerHTML.replace(/name="csrf_token" value="[^"]*"/g, "");
let timer,
  shown,
  lastRequest = 0,
  failures = 0;

function replace(old, fresh) {
  const focused = old.contains(document.activeElement) && document.activeElement;
  const scrolled = [...old.querySelectorAll(".wide")].map((each) => each.scrollLeft);
  if (fresh.dataset.say !== old.dataset.say)
    document.getElementById("said").textContent = fresh.dataset.say;
  old.replaceWith(fresh);
  for (const [at, each] of fresh.querySelectorAll(".wide").entries())
    each.scrollLeft = scrolled[at] ?? 0;
  if (!focused) return;
  const same = (each) =>
    each.tagName === focused.tagName &&
    each.href === focused.href &&
    each.textContent === focused.textContent;
  const candidates = [...fresh.querySelectorAll(FOCUSABLE)];
  (candidates.find(same) ?? candidates.find((each) => each.tagName === focused.tagName))?.focus({
    preventScroll: true,
  });
}

/** `always` fetches even if the data has not changed, as when the address has. */
export async function refresh(always = false) {
  clearTimeout(timer);
  const old = region(),
    request = ++lastRequest,
    address = new URL(location);
  if (!old || document.hidden) return;
  if (old.dataset.since && !always) address.searchParams.set("since", old.dataset.since);
  try {
    const response = await fetch(address, { cache: "no-store" });
    const text = await response.text();
    if (request !== lastRequest) return;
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
  if (region())
    timer = setTimeout(
      refresh,
      1000 * Math.min(region().dataset.live * 2 ** failures, SLOWEST_SECONDS),
      always,
    );
}

shown = region() && withoutTokens(region());
document.addEventListener("visibilitychange", () => refresh());
wait(false);
