import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { columnsOf } from './chart-columns.ts';
import { amount, dateTime } from './format.ts';

/** Times are in milliseconds, and rise. A null is a gap. */
export type Trace = { times: number[]; values: (number | null)[] };

export type Line = Trace & {
  label: string;
  colour: 'blue' | 'orange' | 'teal' | 'purple' | 'grey';
  /** A value holds until the next, as a setpoint's does. */
  isStepped?: boolean;
  isDashed?: boolean;
};

/** It is green, unless it `isNeutral`. */
type Band = {
  label: string;
  isNeutral?: boolean;
  times: number[];
  low: (number | null)[];
  high: (number | null)[];
};

export type ChartProps = {
  title: string;
  lines: Line[];
  band?: Band;
  unit?: string | null;
  timezone: string;
  /** The whole axis, where the data may not fill it. */
  span?: [from: number, to: number];
  height?: number;
};

const DARK = matchMedia('(prefers-color-scheme: dark)');
const FONT = '12px system-ui, sans-serif';
// For each least step between ticks, in milliseconds: the label, and those at a new year, month, day, hour, minute, second.
const TICKS = [
  [86_400_000, '{D} {MMM}', null, null, null, null, null, null, 1],
  [60_000, '{HH}:{mm}', '\n{D} {MMM}', null, '\n{D} {MMM}', null, null, null, 1],
  [1, '{HH}:{mm}:{ss}', '\n{D} {MMM}', null, '\n{D} {MMM}', null, null, null, 1],
];

/** Lines over time. Dragging zooms in, which new data does not undo; a double click does. */
export function Chart(props: ChartProps): VNode {
  const { title, lines, band, unit, timezone, height = 200 } = props;
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const isZoomed = useRef(false);
  const [isDark, setDark] = useState(DARK.matches);
  const shape = JSON.stringify([lines.map(({ label }) => label), band?.label, unit, timezone, height, isDark]);

  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const noteZoom = ({ select }: uPlot): void => {
      isZoomed.current ||= select.width > 0;
    };
    const hooks = { setSelect: [noteZoom] };
    const own = new uPlot({ ...optionsOf(props), width: element.clientWidth, height, hooks }, undefined, element);
    own.over.addEventListener('dblclick', () => {
      isZoomed.current = false;
    });
    plot.current = own;
    const sizes = new ResizeObserver(() => own.setSize({ width: element.clientWidth, height }));
    sizes.observe(element);
    DARK.addEventListener('change', retheme);
    return () => {
      DARK.removeEventListener('change', retheme);
      sizes.disconnect();
      own.destroy();
    };
  }, [shape]);
  function retheme(): void {
    setDark(DARK.matches);
  }

  useEffect(() => {
    plot.current?.setData(columnsOf(props), !isZoomed.current);
    if (isZoomed.current) plot.current?.redraw();
  });

  const isEmpty = lines.every(({ values }) => values.every((value) => value === null));
  return (
    <figure class="chart" aria-label={title}>
      <div ref={box} />
      {isEmpty && <figcaption class="muted">No good readings in this time</figcaption>}
    </figure>
  );
}

function optionsOf({ lines, band, unit, timezone }: ChartProps): Omit<uPlot.Options, 'width' | 'height'> {
  const colour = (name: string): string => getComputedStyle(document.body).getPropertyValue(`--${name}`);
  const axis = {
    stroke: colour('muted'),
    font: FONT,
    grid: { stroke: colour('line'), width: 1 },
    ticks: { show: false },
  };
  const stepped = uPlot.paths.stepped?.({ align: 1 });
  const value: uPlot.Series.Value = (_, number, __, index) => (index === null ? '' : amount(number, unit));
  const edge = { paths: stepped, width: 0, points: { show: false } };
  const bandSeries: uPlot.Series[] = [
    {
      ...edge,
      label: band?.label,
      class: band?.isNeutral ? 'spread' : 'band',
      value: ({ data }, high, series, index) =>
        index === null || high === null ? '' : `${amount(data[series + 1]?.[index])} to ${amount(high, unit)}`,
    },
    { ...edge, class: 'hidden' },
  ];
  return {
    ms: 1,
    tzDate: (ms) => uPlot.tzDate(new Date(ms), timezone),
    padding: [8, 16, 0, 0],
    scales: { y: { range: { min: { pad: 0.15, mode: 3, soft: 0 }, max: { pad: 0.15, mode: 3, soft: 0 } } } },
    cursor: { y: false, dataIdx: lastKnown },
    axes: [
      { ...axis, values: TICKS, space: 70, size: 40 },
      { ...axis, values: (_, ticks) => ticks.map((tick) => amount(tick, unit)), size: widthOf },
    ],
    series: [
      { label: ' ', class: 'time', value: (_, ms) => (ms === null ? '' : dateTime(ms, timezone)) },
      ...lines.map((line) => ({
        label: line.label,
        stroke: colour(line.colour),
        width: line.isDashed ? 1.5 : 2,
        dash: line.isDashed ? [6, 4] : undefined,
        paths: line.isStepped ? stepped : undefined,
        points: { show: false, filter: loners, size: 5, fill: colour(line.colour) },
        value,
      })),
      ...(band ? bandSeries : []),
    ],
    bands: band && [{ series: [lines.length + 1, lines.length + 2], fill: colour(band.isNeutral ? 'spread' : 'band') }],
  };
}

/** Lines have times of their own, and `undefined` at those of the others. */
function lastKnown({ data }: uPlot, series: number, index: number): number {
  let known = index;
  while (known > 0 && data[series]?.[known] === undefined) known--;
  return known;
}

/** A value between two gaps makes no line, so it gets a dot. */
function loners({ data }: uPlot, series: number): number[] {
  const values = data[series] ?? [];
  const known = [...values.keys()].filter((index) => values[index] !== undefined);
  const isGood = (place: number): boolean => typeof values[known[place] ?? -1] === 'number';
  return known.filter((_, place) => isGood(place) && !isGood(place - 1) && !isGood(place + 1));
}

function widthOf(_: uPlot, labels: string[] | null): number {
  return 14 + 7 * Math.max(3, ...(labels ?? []).map(({ length }) => length));
}
