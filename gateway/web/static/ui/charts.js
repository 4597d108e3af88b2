// Figures over time, and a histogram of scores.
import { html, uPlot, useLayoutEffect, useRef } from "../vendor/vendor.js";
import { brief, counted } from "../lib/format.js";
import { useStore } from "../lib/store.js";
import { colour, theme } from "../lib/theme.js";

const HEIGHT = 180;
const FEW_POINTS = 30;

const isSparse = (plot, index) => plot.data[index].filter((y) => y != null).length < FEW_POINTS;

/** Times in the reader's locale, as fine as the ticks are. Midnight shows its date. */
function timeLabels(_plot, ticks, _axis, _space, interval) {
  const clock = { hourCycle: "h23", timeStyle: interval < 60 ? "medium" : "short" };
  return ticks.map((seconds) => {
    const time = new Date(1000 * seconds);
    const midnight = !(time.getHours() || time.getMinutes() || time.getSeconds());
    return time.toLocaleString([], midnight ? { month: "short", day: "numeric" } : clock);
  });
}

function options({ series, format, top }, width) {
  const axis = {
    stroke: colour("muted"),
    font: `11px ${getComputedStyle(document.body).fontFamily}`,
    ticks: { show: false },
  };
  const line = ({ label, tone }) => ({
    label,
    stroke: colour(tone),
    width: 1.5,
    spanGaps: true,
    points: { show: isSparse, size: 5, fill: colour(tone) },
    value: (plot, value, index, at) =>
      format(at == null ? plot.data[index].findLast((y) => y != null) : value),
  });
  const time = (_, seconds) =>
    seconds == null ? "latest" : new Date(1000 * seconds).toLocaleString();
  return {
    width,
    height: HEIGHT,
    cursor: { y: false, drag: { x: false } },
    scales: {
      x: {
        range: ({ data: [times] }, ...ends) =>
          times.length === 1 ? [times[0] - 60, times[0] + 60] : ends.slice(0, 2),
      },
      y: { range: (_, __, most) => [0, top(most ?? 0)] },
    },
    series: [{ label: "Time", value: time }, ...series.map(line)],
    axes: [
      { ...axis, grid: { show: false }, size: 26, space: 80, values: timeLabels },
      {
        ...axis,
        grid: { stroke: colour("line"), width: 1 },
        size: 48,
        values: (_, ticks) => ticks.map(format),
      },
    ],
  };
}

/** Each series has a `label`, a `tone` and a value for each of `times`. `top(most)` ends the axis. */
export function TimeChart(props) {
  const host = useRef();
  const plot = useRef();
  const data = [props.times, ...props.series.map((series) => series.values)];

  useLayoutEffect(() => {
    const box = host.current;
    plot.current = new uPlot(options(props, box.clientWidth), data, box);
    const sizes = new ResizeObserver(() =>
      plot.current.setSize({ width: box.clientWidth, height: HEIGHT }),
    );
    sizes.observe(box);
    return () => {
      sizes.disconnect();
      plot.current.destroy();
    };
  }, [useStore(theme)]);
  useLayoutEffect(() => plot.current.setData(data));

  return html`<div class="chart" ref=${host} />`;
}

/** `linkTo(lowest, highest)` gives each bar's address. */
export function Histogram({ counts, linkTo }) {
  const most = Math.max(1, ...counts);
  const bar = (size, index) => {
    const [low, high] = [index / counts.length, (index + 1) / counts.length];
    // A range leaves out its upper end, except the last, so it ends at the number just below.
    const href = linkTo(low, high < 1 ? high * (1 - Number.EPSILON / 2) : 1);
    const label = `${counted(size, "episode")} from ${low} to ${high}`;
    return html`
      <a href=${href} aria-label=${label} title=${label}>
        <span>${size > 0 && brief(size)}</span>
        <span class="column" style=${{ height: `${(160 * size) / most}px` }} />
        <span class="tick">${low.toFixed(1)}</span>
      </a>`;
  };
  return html`<div class="histogram">${counts.map(Number).map(bar)}</div>`;
}
