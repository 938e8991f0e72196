// Back and reload return to the reader's place. A browser does that only for
// the window, and here it is the panes that scroll.

const returning = ["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type);

// keepPlace saves what where returns when the page is left, and gives back the last one saved.
export function keepPlace(name, where) {
  const key = `place ${name} ${location.href}`;
  addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify(where())));
  return returning ? JSON.parse(sessionStorage.getItem(key)) : null;
}

export function keepScroll(pane) {
  const top = keepPlace(pane.tagName, () => pane.scrollTop);
  if (top) pane.scrollTop = top;
}
