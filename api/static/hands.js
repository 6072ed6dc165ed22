// Draws the sample hands on the home page, with the replay viewer's cards.

for (const hand of document.querySelectorAll(".sample[data-game]")) {
  import(`/games/${hand.dataset.game}/web/drawing.js`).then(({ appearance }) => {
    const appearances = JSON.parse(hand.dataset.cards)
      .map((card) => appearance(card))
      .sort((a, b) => a.order - b.order);
    for (const [at, face] of appearances.entries()) {
      hand.appendChild(face.draw()).style.setProperty("--place", at - (appearances.length - 1) / 2);
    }
  });
}
