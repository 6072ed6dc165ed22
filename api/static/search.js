// Searches the leaderboard as one types. The server searches, since a page holds only part of it.

import { refresh } from "./live.js";

const PAUSE_MS = 200;
const form = document.querySelector("[role=search]");
let timer;

function search(event) {
  event.preventDefault();
  clearTimeout(timer);
  timer = setTimeout(() => {
    const words = form.q.value.trim();
    history.replaceState(
      null,
      "",
      words ? `?${new URLSearchParams({ q: words })}` : location.pathname,
    );
    refresh(true);
  }, PAUSE_MS);
}

form.querySelector("button").hidden = true;
form.addEventListener("input", search);
form.addEventListener("submit", search);
