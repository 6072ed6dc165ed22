// The viewer on a match's page. The first game comes in the page, and the others are fetched.

import { startViewer } from "./viewer.js";

const root = document.getElementById("viewer");
const { match, game } = JSON.parse(document.getElementById("replay").textContent);

async function load(deal, rotation) {
  if (deal === game.deal && rotation === game.rotation) return game;
  const response = await fetch(`${root.dataset.games}?deal=${deal}&rotation=${rotation}`).catch(
    () => {
      throw new Error(`Deal ${deal} did not load: the server cannot be reached. Try again.`);
    },
  );
  if (!response.ok)
    throw new Error(
      `Deal ${deal} did not load: the server answered ${response.status}. Reload the page.`,
    );
  return response.json();
}

/** Says whose messages are missing from this game, with a form to ask for them. */
function showNotices({ deal, rotation, notices = [] }) {
  for (const [bot, form] of document.querySelectorAll("#notices form").entries()) {
    const notice = notices.find((each) => each.bot === bot);
    form.hidden = !notice;
    form.querySelector("[role=status]").textContent = notice?.text ?? "";
    form.querySelector("button").hidden = !notice?.is_missing;
    form.onsubmit = () => {
      const place = { ...Object.fromEntries(new URLSearchParams(location.search)), deal, rotation };
      form.action = `${new URL(form.action).pathname}?${new URLSearchParams(place)}`;
    };
  }
}

startViewer(root, {
  match,
  load,
  separator: "?",
  onGame: showNotices,
  drawing: await import(`/games/${match.game}/web/drawing.js`),
});
