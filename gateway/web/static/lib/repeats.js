// The second half of a double click must not act on whatever the first has put under the pointer.
const DOUBLE_CLICK_MS = 600;
const NEAR_PX = 24;

let latest = null;
let acted = null;

/** Says that the latest click has set something going. */
export const noteAction = () => (acted = latest);

function placeOf({ detail, clientX: x, clientY: y, target }) {
  // A click made with a key has no place of its own.
  return detail ? { x, y } : target.getBoundingClientRect();
}

function screen(event) {
  const { x, y } = placeOf(event);
  const soon = acted && event.timeStamp - acted.time < DOUBLE_CLICK_MS;
  if (soon && Math.hypot(x - acted.x, y - acted.y) < NEAR_PX) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else latest = { x, y, time: event.timeStamp };
}

addEventListener("click", screen, { capture: true });
