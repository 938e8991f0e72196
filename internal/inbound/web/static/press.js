// One press does one thing, to what was on screen: a control that has just
// appeared, moved under the pointer or changed its meaning does not fire.

const SETTLE_MS = 700;
const CONTROLS = "button, a, summary, [type=checkbox]";

// changes holds each control's last jump: when, and by how much. One that is new has no distance.
const changes = new WeakMap();
const shownAt = performance.now();

function survey() {
  const shown = [...document.querySelectorAll(CONTROLS)].filter((control) => control.checkVisibility());
  return new Map(shown.map((control) => {
    const { x, y } = control.getBoundingClientRect();
    return [control, { x, y, meaning: [control.dataset.api ?? control.form?.dataset.api, control.value].join() }];
  }));
}

export const unsettle = (control) => changes.set(control, { at: performance.now(), dx: Infinity, dy: Infinity });

// stale holds the forms whose press has been dealt with, while the page does not show that yet.
export const stale = new WeakSet();

// shifting makes a change to the page that the owner did not ask for.
export function shifting(change) {
  const before = survey();
  change();
  const at = performance.now();
  for (const [control, now] of survey()) {
    const was = before.get(control);
    if (was?.meaning !== now.meaning) unsettle(control);
    else if (was.x !== now.x || was.y !== now.y) {
      const last = recent(control, at) ?? { dx: 0, dy: 0 };
      changes.set(control, { at, dx: last.dx + now.x - was.x, dy: last.dy + now.y - was.y });
    }
  }
}

function recent(control, at) {
  const change = changes.get(control);
  return change && at - change.at < SETTLE_MS ? change : null;
}

function unmeant(control, { detail, timeStamp, clientX, clientY }) {
  if (control.type === "submit" && (detail > 1 || stale.has(control.form) || timeStamp - shownAt < SETTLE_MS)) return true;
  const change = recent(control, timeStamp);
  if (!change) return false;
  const { left, right, top, bottom } = control.getBoundingClientRect();
  const [x, y] = [clientX + change.dx, clientY + change.dy];
  return x < left || x > right || y < top || y > bottom;
}

export function guardPresses() {
  document.addEventListener("click", (event) => {
    const control = event.target.closest(CONTROLS);
    // A key has no detail, and acts on the focused control wherever that went. Stop moves with its answer.
    if (!control || event.detail === 0 || "harmless" in control.dataset || !unmeant(control, event)) return;
    event.preventDefault();
    event.stopPropagation();
    control.animate({ opacity: [0.3, 1] }, SETTLE_MS);
  }, { capture: true });
  document.addEventListener("keydown", (event) => event.repeat && event.target.matches("button") && event.key === "Enter" && event.preventDefault());
}
