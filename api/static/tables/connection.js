// Talks to the server. Events say when to look at the table, and without them it polls.

import { follow } from "../events.js";

const PROTOCOL = 1;
const WAITING_MS = 300,
  OWN_TURN_MS = 1500,
  HIDDEN_MS = 3000,
  RETRY_MS = 1500;
/** No answer, or a proxy's answer for a server that is restarting. */
const UNREACHED = [0, 502, 503, 504];
/** A player can come to count as away with no new revision, so the whole table is fetched too. */
const FULL_FETCH_MS = 15000;

export class RequestError extends Error {
  constructor(status, message, marks) {
    super(message);
    this.status = status;
    this.marks = marks;
  }
}

export function connect(first, token, { onChange, onError, onRetry }) {
  let table = first,
    lastFullFetch = Date.now(),
    posts = 0,
    requests = 0,
    announced = null,
    reviews = 0,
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
      throw new RequestError(0, "The server cannot be reached.");
    });
    if (response.status === 204) return null;
    const answer = await response.json().catch(() => null);
    if (!response.ok || !answer)
      throw new RequestError(
        response.status,
        answer?.message ?? "The server is not answering.",
        answer?.detail?.marks,
      );
    return answer;
  }

  /** For a request that names its step, and so is harmless to repeat. */
  async function callUntilAnswered(path, body, isWanted = () => true) {
    for (;;) {
      try {
        return await call(path, body);
      } catch (error) {
        if (!UNREACHED.includes(error.status)) throw error;
        onRetry();
        poll();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        if (table.step !== body.step || !isWanted()) return null;
      }
    }
  }

  function accept(fresh) {
    if (fresh.protocol !== PROTOCOL)
      throw new RequestError(426, "Cardhall has been updated. Reload the page to play on.");
    // The page at this address now says what became of the seat.
    if (fresh.you === null) return location.reload();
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
      onError(isPermanent ? error.message : `${error.message} Trying again.`, isPermanent);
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

  async function change(request, step) {
    requests++;
    try {
      const fresh = await request;
      posts++;
      if (fresh) accept(fresh);
    } catch (error) {
      // The move may have arrived though its answer was lost, or another tab has moved.
      if (error.status !== 422) await poll(true);
      if (error.status !== 409 || !(table.step > step)) throw error;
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
  const atStep = (step, more) => ({ protocol: PROTOCOL, step, ...more });
  return {
    call,
    move: (step, move) => change(callUntilAnswered("/moves", atStep(step, { move })), step),
    give: (seat, player) => change(call(`/seats/${seat}`, { player })),
    hint: (step) => call("/hint", atStep(step)),

    /** Resolves to null if the game or the draft moved on while the server was away. */
    review(draft) {
      const number = ++reviews;
      return callUntilAnswered("/drafts", atStep(table.step, { draft }), () => number === reviews);
    },
  };
}
