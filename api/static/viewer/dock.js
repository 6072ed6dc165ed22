// The dock sticks to the bottom of the screen, where on a small one it may lie over the near hand.

const overlap = (holder, dock) =>
  holder.getBoundingClientRect().bottom - dock.getBoundingClientRect().top;

export function uncover(holder, dock) {
  const covered = overlap(holder, dock);
  if (covered > 0) scrollBy(0, Math.ceil(covered));
}

/** A dock that grows pushes the hand up, unless the person had scrolled away from the hand. */
export function keepUncovered(holder, dock) {
  let height = dock.offsetHeight;
  new ResizeObserver(() => {
    const growth = dock.offsetHeight - height;
    height = dock.offsetHeight;
    if (growth > 0 && overlap(holder, dock) <= growth + 1) uncover(holder, dock);
  }).observe(dock);
}
