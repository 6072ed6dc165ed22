// The page's line to the server. It asks often and briefly, so that no web thread waits for it.

const PROTOCOL = 1;
const WAITING_MS = 300, OWN_TURN_MS = 1500, HIDDEN_MS = 3000;
/** Time alone can change who counts as away, so now and then the whole table is asked for. */
const WHOLE_EVERY_MS = 15000;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function link(first, token, { changed, trouble }) {
  let table = first, askedWhole = Date.now(), posts = 0, timer;

  async function call(path, body) {
    const headers = { "X-CSRFToken": token, "Content-Type": "application/json" };
    const terms = { headers, signal: AbortSignal.timeout(10000), ...(body && { method: "POST", body: JSON.stringify(body) }) };
    const response = await fetch(`/api/v1/tables/${first.id}${path}`, terms).catch(() => {
      throw new Refusal(0, "The server cannot be reached. Your game is safe; trying again.");
    });
    if (response.status === 204) return null;
    const answer = await response.json().catch(() => null);
    if (!response.ok || !answer) throw new Refusal(response.status, answer?.message ?? "The server is not answering. Trying again.");
    return answer;
  }

  function take(fresh) {
    if (fresh.protocol !== PROTOCOL) throw new Refusal(426, "Cardhall has been updated. Reload the page to play on.");
    if (fresh.you === null) throw new Refusal(403, "You no longer have a seat at this table.");
    if (fresh.step < table.step) return;
    table = fresh;
    changed(fresh);
  }

  async function look(whole = Date.now() - askedWhole > WHOLE_EVERY_MS) {
    const before = posts;
    let pause;
    if (whole) askedWhole = Date.now();
    try {
      const fresh = await call(`?since=${table.step}${whole ? "" : `&after=${table.revision}`}`);
      if (fresh && before === posts) take(fresh);
      trouble(null);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const lasting = [401, 403, 404, 426].includes(error.status);
      trouble(error.message, lasting);
      if (lasting) return;
      pause = OWN_TURN_MS;
    }
    lookSoon(pause);
  }

  function lookSoon(pause = document.hidden ? HIDDEN_MS : table.ask || table.finished ? OWN_TURN_MS : WAITING_MS) {
    clearTimeout(timer);
    timer = setTimeout(look, pause);
  }

  async function change(path, body) {
    try {
      const fresh = await call(path, body);
      posts++;
      take(fresh);
      lookSoon();
    } catch (error) {
      // The move may have arrived though its answer was lost, or another tab has moved.
      if (error.status !== 422) look(true);
      throw error;
    }
  }

  document.addEventListener("visibilitychange", () => document.hidden || look(true));
  lookSoon();
  const atStep = (more) => ({ protocol: PROTOCOL, step: table.step, ...more });
  return {
    call,
    move: (move) => change("/moves", atStep({ move })),
    give: (seat, player) => change(`/seats/${seat}`, { player }),
    review: (draft) => call("/drafts", atStep({ draft })),
  };
}
