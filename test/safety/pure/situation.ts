// Hand-built situations. Build them inside a test: what runs while a file loads is charged to no test by Stryker.
import { scheduleSchema } from '../../../src/core/schedule.ts';
import { decide } from '../../../src/safety/envelope.ts';
import { interlockSchema, limitSchema } from '../../../src/safety/limits.ts';
import { UNTOUCHED } from '../../../src/safety/point-state.ts';

export { DAY, HOUR, MINUTE, SECOND } from '../../../src/core/duration.ts';

export const NOW = 500_000_000;
/** A Monday. */
export const WALL = Date.parse('2027-01-04T10:00:00Z');
export const FROST = 'protection:frost';
export const AGENT = 'agent:comfort';
export const HEAT = { min: 16, max: 26, fallback: 21, writers: ['operator', 'scada', AGENT] };
export const GAP = { type: 'gap', low: 'heat', high: 'cool', min: 2 };

const degrees = { type: 'number', unit: 'degC' };
const [number, boolean] = [{ type: 'number' }, { type: 'boolean' }];
const POINTS = {
  ...{ heat: degrees, cool: degrees, outside: degrees, car: number, van: number, house: number },
  ...{ fan: boolean, breaker: boolean, earth: boolean },
  ...{ program: { type: 'string', values: ['auto', 'eco', 'off'] }, label: { type: 'string' } },
};
const READINGS = { heat: 20, cool: 24, outside: 5, car: 10, van: 10, house: 10, program: 'auto', label: '' };

export const limitOf = (more = {}) => limitSchema.parse({ ...HEAT, ...more });
export const stateWith = (more = {}) => ({ ...UNTOUCHED, ...more });
export const lease = (writer, value, expires = NOW + 600_000) => ({ writer, value, expires, reason: '' });
export const owing = (why = 'it expired', more = {}) => ({ why, tries: 0, notBefore: 0, ...more });
export const flight = (value, more = {}) => ({ id: 'w1', value, at: NOW, ...more });
export const finding = (rule, message, point = 'heat') => ({ rule, point, message });
export const sent = (point, value) => ({ point, value, needed: true });
export const unsent = (point, value) => ({ point, value, needed: false });
export const accepted = (...writes) => ({ kind: 'accepted', writes, findings: [] });
export const refused = (...what) => ({ kind: 'rejected', findings: [finding(...what)] });

const table = (entries, make) => new Map(Object.entries(entries).map(([id, entry]) => [id, make(entry, id)]));

/** Every point is fresh, but for those under `stale`, which keep their last value, and those under `bad`. */
export function situation(limits, options = {}) {
  const { values, states = {}, stale = [], bad = [], interlocks = [], points = {}, mode = 'live', hours } = options;
  const readings = { ...READINGS, fan: false, breaker: false, earth: false, ...values };
  const now = { wall: WALL, mono: NOW };
  const sample = (id) => {
    if (!(id in readings)) return { at: now, quality: 'bad', reason: 'no_data' };
    if (bad.includes(id)) return { at: now, quality: 'bad', reason: 'timeout' };
    if (stale.includes(id)) return { at: now, quality: 'stale', lastValue: readings[id] };
    return { at: now, quality: 'good', value: readings[id] };
  };
  return {
    readings,
    policy: {
      mode,
      timezone: 'UTC',
      points: table(POINTS, (spec, id) => ({ ...spec, id, device: 'plant', name: `${id}-register`, ...points[id] })),
      limits: table(limits, (limit) => limitSchema.parse(limit)),
      interlocks: interlocks.map((interlock) => interlockSchema.parse(interlock)),
      protections: new Map(),
      schedules: table(hours ? { office: hours } : {}, (span) => scheduleSchema.parse({ weekly: { mon: [span] } })),
    },
    states: table(states, stateWith),
    snapshot: { now, sample, lastKnown: (id) => (bad.includes(id) ? undefined : readings[id]) },
  };
}

/** A site whose only limit is that of `heat`, with `state` as its state. */
export function heating(limit = {}, { state = {}, ...options } = {}) {
  return situation({ heat: { ...HEAT, ...limit } }, { states: { heat: state }, ...options });
}

/** Both setpoints of a zone, which stand at 20 and 24 and must stay 2 apart. */
export function zone(options = {}, heat = {}, cool = {}) {
  const limits = { heat: { ...HEAT, ...heat }, cool: { ...HEAT, max: 30, fallback: 25, ...cool } };
  return situation(limits, { interlocks: [GAP], ...options });
}

export function submission(writes, more = {}) {
  const list = Object.entries(writes).map(([point, value]) => ({ point, value }));
  return { id: 'w1', writer: 'operator', reason: '', writes: list, ...more };
}

export const ask = (site, writes, more) => decide(site, submission(writes, more));
