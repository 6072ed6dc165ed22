// Talks to the server. It polls with short requests, so that no web thread is held open.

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
    timer;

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

  async function poll(whole = Date.now() - lastFullFetch > FULL_FETCH_MS) {
    const before = posts;
    let pause;
    if (whole) lastFullFetch = Date.now();
    try {
      const fresh = await call(`?since=${table.step}${whole ? "" : `&after=${table.revision}`}`);
      if (fresh && before === posts) accept(fresh);
      onError(null);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const isPermanent = [401, 403, 404, 426].includes(error.status);
      onError(error.message, isPermanent);
      if (isPermanent) return;
      pause = OWN_TURN_MS;
    }
    schedulePoll(pause);
  }

  function schedulePoll(
    pause = document.hidden ? HIDDEN_MS : table.ask || table.finished ? OWN_TURN_MS : WAITING_MS,
  ) {
    clearTimeout(timer);
    timer = setTimeout(poll, pause);
  }

  async function change(path, body) {
    try {
      const fresh = await call(path, body);
      posts++;
      accept(fresh);
      schedulePoll();
    } catch (error) {
      // The move may have arrived though its answer was lost, or another tab has moved.
      if (error.status !== 422) poll(true);
      throw error;
    }
  }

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
