// A simulated site that needs no daemon. Nothing is held or in alarm, and each day has one peak, at 13:00.
import { DateTime } from 'luxon';
import type { PointView } from '../../api/views.ts';
import type { Zone } from '../../building/zone.ts';
import { isoTime } from '../../core/clock.ts';
import { DAY, HOUR } from '../../core/duration.ts';
import type { PointId } from '../../core/point.ts';
import type { Aggregate } from '../../store/history.ts';
import type { SiteView } from '../../tools/site-view.ts';
import type { OutlinePoint, SiteOutline } from '../understand/catalogue.ts';
import { expand, type SiteSketch } from './requests.ts';

type Sketched = SiteSketch['parts'][number]['points'][string];

export function simulatedSite(
  { timezone, parts }: SiteSketch,
  localNow: string,
): { site: SiteView; outline: SiteOutline } {
  const zones = new Map<string, Zone>();
  const sketches = new Map<PointId, Sketched>();
  for (const { each, ...templates } of parts) {
    for (const name of expand(each)) {
      const part: typeof templates = JSON.parse(JSON.stringify(templates).replaceAll('$', name));
      for (const [id, zone] of Object.entries(part.zones)) zones.set(id, zone);
      for (const [id, point] of Object.entries(part.points)) sketches.set(id, point);
    }
  }
  const points = new Map([...sketches].map(([id, sketch]) => [id, pointOf(id, sketch)]));
  const limits = new Map(
    [...sketches].flatMap(([id, [, , min, max]]) => (points.get(id)?.writable ? [[id, { min, max }]] : [])),
  );
  const local = DateTime.fromISO(localNow, { zone: timezone });
  const [wall, time] = [local.toMillis(), isoTime(local.toMillis())];
  const view = (id: PointId): PointView => ({
    id,
    value: sketches.get(id)?.[0] ?? null,
    unit: points.get(id)?.unit ?? null,
    quality: 'good',
    time,
  });
  const peak = local.set({ hour: 13, minute: 0 }).toMillis();

  function aggregates(id: PointId, sinceMs: number, everyMs: number): Aggregate[] {
    const { value, unit } = view(id);
    const periods = [];
    for (let at = Math.floor((wall - sinceMs) / everyMs) * everyMs; at < wall; at += everyMs) {
      const swing = unit?.endsWith('Wh')
        ? (at - wall) / (1000 * DAY)
        : 0.05 * (Math.cos((2 * Math.PI * (at - peak)) / DAY) - 1);
      const mean = Number(value) * (1 + swing) || 0;
      periods.push({ time: isoTime(at), min: mean, mean, max: mean, count: 1, not_good: 0 });
    }
    return periods;
  }

  const site: SiteView = {
    facts: () => ({ timezone, zones, schedules: new Map(), interlocks: [], models: new Map() }),
    now: () => ({ wall, mono: HOUR }),
    points: () => [...points.keys()].map(view),
    history: async () => [],
    aggregates: async (...query) => aggregates(...query),
    audit: async () => [],
    status: () => ({
      site: 'simulated',
      mode: 'live',
      halted: false,
      simulated: true,
      time,
      uptime_s: 0,
      pid: 0,
      health: { status: 'ok' },
      devices: [],
      buses: [],
      backlog: 0,
      demand: [],
      leases: [],
      owed: [],
      pending: [],
      alarms: [],
      agents: [],
      models: [],
    }),
    async explain(id) {
      const { min = null, max = null } = limits.get(id) ?? {};
      const limit = { kind: 'setpoint', min, max, max_step: null, values: null, narrowed: null, writers: ['operator'] };
      return {
        ...view(id),
        now: time,
        mode: 'live',
        halted: false,
        limit: limits.has(id) ? limit : null,
        leases: [],
        pending: [],
        fallback: null,
        restores_to: null,
        owed: null,
        agents_kept_off_until: null,
        last_write: null,
        last_refusal: null,
      };
    },
  };
  return { site, outline: { points, limits, zones } };
}

function pointOf(id: PointId, [value, unit, min]: Sketched): OutlinePoint {
  const [device = '', name = ''] = id.split('.');
  const type = typeof value as 'number' | 'boolean' | 'string';
  const isSwitch = unit === 'switch';
  return {
    id,
    device,
    name,
    type,
    unit: isSwitch ? undefined : unit || undefined,
    writable: isSwitch || typeof min === 'number',
  };
}
