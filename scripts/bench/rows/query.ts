// 1,000 points, polled each minute: each second would be 2,600 million values, and take hours to store.
import { DAY, MINUTE } from '../../../src/core/duration.ts';
import { tablesOf } from '../../../src/store/database.ts';
import { median, type Row, verdictOf } from '../findings.ts';
import { NAMES, POINTS, valueAt } from '../load.ts';
import { allPages, play, START, type Values } from '../playback.ts';

const DEVICES = 1000 / POINTS;
const POLLS_PER_DAY = DAY / MINUTE;
const QUERIES = 201;
const MOST_TIMES = 2;

function valuesAt(device: number, poll: number): Values {
  const values: Values = {};
  for (const [point, name] of NAMES.entries()) values[name] = Math.round(100 * valueAt(device, poll, point)) / 100;
  return values;
}

/** Gives a function that times reading a point's last day. */
function storeOf(days: number): (point: string) => number {
  const { readHistory } = tablesOf(
    play({ devices: DEVICES, polls: days * POLLS_PER_DAY, everyMs: MINUTE, valuesAt }).db,
  );
  return (point) => {
    const startedAt = performance.now();
    const { length } = allPages((range) => readHistory(point, range), START + (days - 1) * DAY);
    if (length !== POLLS_PER_DAY) throw new Error(`${point} has ${length} samples in its last day`);
    return performance.now() - startedAt;
  };
}

export const query: Row = async () => {
  const [day, month] = [storeOf(1), storeOf(30)];
  const points = Array.from({ length: QUERIES }, (_, turn) => `d${turn % DEVICES}.p${Math.floor(turn / 5)}`);
  const pairs = points.map((point) => ({ dayMs: day(point), monthMs: month(point) }));
  const [dayMs, monthMs] = [median(pairs.map((pair) => pair.dayMs)), median(pairs.map((pair) => pair.monthMs))];
  return [
    {
      measure: "One point's day from 30 days of 1,000 points",
      target: "twice the time on one day's store",
      figure: `${(monthMs / dayMs).toFixed(2)}: ${monthMs.toFixed(1)} ms against ${dayMs.toFixed(1)}`,
      verdict: verdictOf(monthMs / dayMs <= MOST_TIMES),
    },
  ];
};
