import { type CounterState, count } from '../core/counter.ts';
import type { Log } from '../core/log.ts';
import { formatValue, type Point, type PointId } from '../core/point.ts';
import type { Reading } from '../core/sample.ts';

export type CounterStore = { saved: Map<PointId, CounterState>; keep(point: PointId, state: CounterState): void };

/** The reading with its counters turned into totals. `counters` are those of its device. */
export function withTotals(reading: Reading, counters: readonly Point[], store: CounterStore, log: Log): Reading {
  if (counters.length === 0) return reading;
  const result = { ...reading, values: { ...reading.values } };
  for (const { id, name, unit, counter, source = '' } of counters) {
    const raw = reading.values[name];
    if (typeof raw !== 'number') continue;
    const saved = store.saved.get(id);
    // A count under another address or scale says nothing of this one.
    const before = saved?.source === source ? saved : { source, raw, offset: 0 };
    const { state, total, event } = count(before, raw, counter?.modulus);
    if (state !== saved) {
      store.saved.set(id, state);
      store.keep(id, state);
    }
    if (total === undefined) {
      delete result.values[name];
      result.bad = { ...result.bad, [name]: 'suspect' };
      continue;
    }
    result.values[name] = total;
    if (event === undefined) continue;
    const what = `${event === 'reset' ? 'was reset' : 'rolled over'}, and reads ${formatValue(raw, unit)}`;
    log[event === 'reset' ? 'warn' : 'info'](
      `${id}: the counter ${what}; its total goes on, at ${formatValue(total, unit)}`,
      { point: id, event },
    );
  }
  return result;
}
