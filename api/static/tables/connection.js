// Talks to the server. Events say when to look at the table, and without them it polls.

import { follow } from "../events.js";

const PROTOCOL = 1;
const WAITING_MS = 300,
  OWN_TURN_MS = 1500,
  HIDDEN_MS = 3000;
/** A player can come to count as away with no new revision, so the whole table is fetched too. */
const FULL_FETCH_MS = 15000;

export class RequestError extends Error {
  constructor(status, message, marks) {
    super(message);
    this.status = status;
    this.marks = marks;
  }
}

export function connect(first, token, { onChange, onError }) {
  let table = first,
    lastFullFetch = Date.now(),
    posts = 0,
    requests = 0,
    announced = null,
    timer;

  const hasNews = () => announced !== null && announced !== table.revision;

  async function call(path, body) {
    const headers = { "X-CSRFToken": token, "Content-Type": "application/json" };
    const options = {
      headers,
      signal: AbortSignal.timeout(10000),
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    };
    const response = await fetch(`/api/v1/tables/${first.id}${path}`, options).catch(() => {
      throw new RequestError(0, "The server cannot be reached. Your game is safe; trying again.");
    });
    if (response.status === 204) return null;
    const answer = await response.json().catch(() => null);
    if (!response.ok || !answer)
      throw new RequestError(
        response.status,
        answer?.message ?? "The server is not answering. Trying again.",
        answer?.detail?.marks,
      );
    return answer;
  }

  function accept(fresh) {
    if (fresh.protocol !== PROTOCOL)
      throw new RequestError(426, "Cardhall has been updated. Reload the page to play on.");
    if (fresh.you === null) throw new RequestError(403, "You no longer have a seat at this table.");
    if (fresh.step < table.step) return;
    table = fresh;
    onChange(fresh);
  }

  async function poll(whole = hasNews() || Date.now() - lastFullFetch > FULL_FETCH_MS) {
    const before = posts;
    let pause;
    if (whole) lastFullFetch = Date.now();
    announced = null;
    requests++;
    try {
      const fresh = await call(`?since=${table.step}${whole ? "" : `&after=${table.revision}`}`);
      // A move that was answered meanwhile may be older or newer than this, so look again.
      if (before !== posts) pause = 0;
      else if (fresh) accept(fresh);
      onError(null);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const isPermanent = [401, 403, 404, 426].includes(error.status);
      onError(error.message, isPermanent);
      if (isPermanent) return events.close();
      pause = OWN_TURN_MS;
    } finally {
      requests--;
    }
    schedulePoll(pause);
  }

  function usualPause() {
    // A request that is under way may well bring the announced revision.
    if (hasNews() && !requests) return 0;
    if (events.isOpen())
      return Math.max(lastFullFetch + FULL_FETCH_MS - Date.now(), 0) + WAITING_MS;
    return document.hidden ? HIDDEN_MS : table.ask || table.finished ? OWN_TURN_MS : WAITING_MS;
  }

  function schedulePoll(pause = usualPause()) {
    clearTimeout(timer);
    timer = setTimeout(poll, pause);
  }

  async function change(path, body) {
    requests++;
    try {
      const fresh = await call(path, body);
      posts++;
      accept(fresh);
    } catch (error) {
      // The move may have arrived though its answer was lost, or another tab has moved.
      if (error.status !== 422) poll(true);
      throw error;
    } finally {
      requests--;
      schedulePoll();
    }
  }

  const events = follow(first.events, (revision) => {
    announced = revision ?? announced;
    schedulePoll();
  });
  document.addEventListener("visibilitychange", () => document.hidden || poll(true));
  schedulePoll();
  const atStep = (more) => ({ protocol: PROTOCOL, step: table.step, ...more });
  return {
    call,
    move: (move) => change("/moves", atStep({ move })),
    give: (seat, player) => change(`/seats/${seat}`, { player }),
    review: (draft) => call("/drafts", atStep({ draft })),
  };
}
