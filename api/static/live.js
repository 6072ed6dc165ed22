// Keeps a page current, so that only the server renders it. The page is fetched again, and the
// element with an id and data-live="SECONDS" is updated from it, until it comes without data-live.
//
//   data-events  events that say when to fetch; SECONDS is then the least time between fetches
//   data-since   sent along as `since`, so that the server can answer 204 when nothing has changed
//   data-say     read out by screen readers when it changes
//   data-reload  the page is loaded anew when it stops being live, since it then needs other scripts

import { follow } from "./events.js";
import { markup, patch } from "./patch.js";

const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
const SLOWEST_SECONDS = 30;
/** Events do not cover all that a page shows, so it still polls, this many times as slowly. */
const SLOWER_WITH_EVENTS = 5;

const region = () => document.querySelector("[data-live]");
let timer,
  shown,
  events,
  hasNews = false,
  isFetching = false,
  fetchedAt = Date.now(),
  lastRequest = 0,
  failures = 0;

function replace(old, fresh) {
  const focused = old.contains(document.activeElement) && document.activeElement;
  const scrolled = [...old.querySelectorAll(".wide")].map((each) => each.scrollLeft);
  if (fresh.dataset.say !== old.dataset.say)
    document.getElementById("said").textContent = fresh.dataset.say;
  patch(old, fresh);
  for (const [at, each] of old.querySelectorAll(".wide").entries())
    each.scrollLeft = scrolled[at] ?? 0;
  if (!focused || focused === document.activeElement) return;
  const same = (each) =>
    each.tagName === focused.tagName &&
    each.href === focused.href &&
    each.textContent === focused.textContent;
  const candidates = [...old.querySelectorAll(FOCUSABLE)];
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
  [hasNews, isFetching] = [false, true];
  try {
    const response = await fetch(address, { cache: "no-store" });
    const text = await response.text();
    if (request !== lastRequest) return;
    if ([401, 403, 404].includes(response.status)) return location.reload(); // That page says why.
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(old.id);
    if ("reload" in old.dataset && !fresh?.dataset.live) return location.reload();
    if (fresh && markup(fresh) !== shown) {
      shown = markup(fresh);
      replace(old, fresh);
    }
    failures = 0;
  } catch {
    failures += 1;
  }
  [isFetching, fetchedAt] = [false, Date.now()];
  document.getElementById("offline").hidden = failures < 2;
  wait(always && failures > 0);
}

function wait(always) {
  clearTimeout(timer);
  const { live, events: address } = region()?.dataset ?? {};
  if (events?.address !== address) {
    events?.close();
    events = address ? follow(address, onNews) : undefined;
  }
  if (!live) return;
  let seconds = events?.isOpen() && !hasNews ? live * SLOWER_WITH_EVENTS : live;
  if (failures) seconds = Math.min(live * 2 ** failures, SLOWEST_SECONDS);
  timer = setTimeout(refresh, fetchedAt + 1000 * seconds - Date.now(), always);
}

function onNews() {
  hasNews = true;
  if (!isFetching) wait(false);
}

shown = region() && markup(region());
document.addEventListener("visibilitychange", () => refresh());
wait(false);
