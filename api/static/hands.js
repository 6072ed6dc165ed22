// The home page's hands, in the replay viewer's drawings.

for (const hand of document.querySelectorAll(".sample[data-game]")) {
  import(`./viewer/games/${hand.dataset.game}.js`).then(({ look }) => {
    const looks = JSON.parse(hand.dataset.cards).map((card) => look(card)).sort((a, b) => a.order - b.order);
    for (const [at, seen] of looks.entries()) {
      hand.appendChild(seen.draw()).style.setProperty("--place", at - (looks.length - 1) / 2);
    }
  });
}
