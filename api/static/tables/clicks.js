// The table is redrawn between the two clicks of a double click, so the second would land on the
// next question's button, or on a card.

const DOUBLE_TAP_MS = 350,
  DOUBLE_TAP_PX = 24;

/** Two quick taps on pieces stand, since they only choose and unchoose. */
export function ignoreDoubleClicks(root) {
  let last = null,
    byTouch = false;

  // Not every phone counts taps in `detail`.
  const isRepeat = ({ detail, timeStamp, clientX, clientY }) =>
    detail > 1 ||
    (byTouch &&
      timeStamp - last.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(clientX - last.clientX, clientY - last.clientY) < DOUBLE_TAP_PX);

  function onClick(event) {
    const { target, timeStamp, clientX, clientY } = event;
    const onPiece = Boolean(target.closest("[data-id]"));
    if (!last || !isRepeat(event) || (onPiece && last.onPiece)) {
      last = { onPiece, timeStamp, clientX, clientY };
    } else if (!target.closest("input, select")) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  root.addEventListener("pointerdown", (event) => {
    byTouch = event.pointerType === "touch";
  });
  root.addEventListener("click", onClick, { capture: true });
  root.addEventListener("keydown", (event) => {
    byTouch = false;
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
}
