// Steps through a final's rounds without a reload, and slides each leader to its new place.
//
//   <round-show>   holds a link and a section for each round

const PAUSE_MS = 2400;
const SLIDE = { duration: 900, easing: "ease-in-out" };

const show = document.querySelector("round-show");
const links = [...show.querySelectorAll("nav a")];
const sections = [...show.querySelectorAll("section")];
const play = show.querySelector("#play");
const enlarge = show.querySelector("#enlarge");
let current = sections.findIndex((section) => !section.hidden);
let timer = null;

function leaders() {
  const rows = [...sections[current].querySelectorAll("[data-entrant]")];
  return new Map(rows.map((row, place) => [row.dataset.entrant, { row, place }]));
}

function goTo(round) {
  if (!sections[round] || round === current) return;
  const before = leaders();
  sections[current].hidden = true;
  links[current].removeAttribute("aria-current");
  current = round;
  sections[current].hidden = false;
  links[current].setAttribute("aria-current", "true");
  history.replaceState(null, "", links[current].href);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const [name, { row, place }] of leaders()) {
    const from = before.get(name)?.place ?? before.size;
    const start = { translate: `0 ${100 * (from - place)}%`, opacity: Number(before.has(name)) };
    row.animate([start, { translate: "0 0", opacity: 1 }], SLIDE);
  }
}

function stop() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
}

function start() {
  if (current === sections.length - 1) goTo(0);
  play.textContent = "Pause";
  timer = setInterval(() => {
    goTo(current + 1);
    if (current === sections.length - 1) stop();
  }, PAUSE_MS);
}

play.hidden = sections.length < 2;
play.addEventListener("click", () => (timer ? stop() : start()));
enlarge.hidden = !document.fullscreenEnabled;
enlarge.addEventListener("click", () =>
  document.fullscreenElement ? document.exitFullscreen() : show.requestFullscreen(),
);
for (const [round, link] of links.entries())
  link.addEventListener("click", (event) => {
    event.preventDefault();
    stop();
    goTo(round);
  });
document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey || event.metaKey || event.target.closest(".wide")) return;
  stop();
  goTo(current + step);
});
