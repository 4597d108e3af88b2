// Which of a task's bugs mask which. It names the faulty functions, so it waits for the end.
import { html } from "../vendor/vendor.js";
import { call } from "../lib/api.js";
import { useLoad } from "../lib/load.js";
import { Section } from "./parts.js";
import { Loaded } from "./states.js";

const WIDTH = 300;
const BOX = { width: 214, height: 38, gap: 14, indent: 22 };

/** Puts each bug after those that mask it, and further to the right. */
function arrange({ bugs, masks }) {
  const placed = new Map();
  const maskers = (id) => masks.filter((mask) => mask.masked === id).map((mask) => mask.masking);
  function place(bug) {
    if (placed.has(bug.id) || !maskers(bug.id).every((id) => placed.has(id))) return;
    const x = Math.max(1, ...maskers(bug.id).map((id) => placed.get(id).x + BOX.indent));
    placed.set(bug.id, { ...bug, x, y: 1 + placed.size * (BOX.height + BOX.gap) });
    bugs.filter((other) => maskers(other.id).includes(bug.id)).forEach(place);
  }
  bugs.forEach(place);
  return placed;
}

const clip = (text) => (text.length > 28 ? `${text.slice(0, 27)}…` : text);

function Drawing({ graph }) {
  const placed = arrange(graph);
  const arrow = ({ masking, masked }) => {
    const [from, to] = [placed.get(masking), placed.get(masked)];
    if (!from || !to) return null;
    const path = `M${from.x + 9} ${from.y + BOX.height}V${to.y + BOX.height / 2}H${to.x - 1}`;
    return html`<path class="mask" d="${path}m-5 -4l5 4l-5 4"><title>${masking} masks ${masked}</title></path>`;
  };
  const box = ({ id, function: name, x, y }) => html`
    <g class="bug" transform="translate(${x} ${y})">
      <title>${id} in ${name}</title>
      <rect width=${BOX.width} height=${BOX.height} rx="5" />
      <text x="9" y=${name ? 16 : 23}>${clip(name || id)}</text>
      <text x="9" y="30" class="second">${name && clip(id)}</text>
    </g>`;
  const nodes = [...placed.values()];
  const width = Math.max(WIDTH, ...nodes.map(({ x }) => x + BOX.width + 1));
  const height = placed.size * (BOX.height + BOX.gap) - BOX.gap + 2;
  return html`
    <svg class="graph" viewBox="0 0 ${width} ${height}" role="img" aria-label="Dependency graph">
      ${graph.masks.map(arrow)}${nodes.map(box)}
    </svg>
    <p class="muted">
      ${graph.masks.length ? "An arrow runs from a bug to one that it masks." : "No bug masks another."}
    </p>`;
}

export function Bugs({ taskId }) {
  const loaded = useLoad(() => call("GetDependencyGraph", { task_id: taskId }), [taskId]);
  const show = ({ graph }) =>
    graph.bugs.length
      ? html`<${Drawing} graph=${graph} />`
      : html`<p class="muted">This task records none.</p>`;
  return html`<${Section} title="Planted bugs"><${Loaded} of=${loaded}>${show}<//><//>`;
}

export const BUG_KINDS = ["debug", "bughunt", "repair"];
