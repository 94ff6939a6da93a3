import { DateTime, FixedOffsetZone } from 'luxon';
import { z } from 'zod';
import { type Calendar, LOOK_BACK_DAYS, type Load, type Span } from '../building/baseline.ts';
import { type Demand, inForce, type Meter } from '../building/demand.ts';
import { isoTime } from '../core/clock.ts';
import { DAY, HOUR, MINUTE } from '../core/duration.ts';
import { Failure, InvalidInput } from '../core/errors.ts';
import type { Schedule } from '../core/schedule.ts';
import { durationWithin } from '../core/schema.ts';
import { conversion } from '../core/units.ts';
import { type Delivered, datesOf, delivered, deliveredSchema } from '../demand/delivered.ts';
import { flexibility, flexibilitySchema } from '../demand/flexibility.ts';
import { standingOf } from '../demand/standing.ts';
import { readSeries } from '../series/csv.ts';
import { timezoneInput } from './series.ts';
import type { SiteView } from './site-view.ts';
import { defineTool, NeedsSite, type ToolContext } from './tool.ts';

const STEP_MS = 15 * MINUTE;
const EVENTS_RECALLED = 5;
const UNITS = ['W', 'kW', 'MW', 'Wh', 'kWh', 'MWh'] as const;

const time = z.string().max(40);
const input = z.strictObject({
  request: z.string().max(100).optional().describe('the id of a cap or an event (default: the last)'),
  from: time.optional().describe('with "to", any span in its place, such as 2027-07-15T14:00'),
  to: time.optional().describe('the end of that span'),
  exclude_days: z.array(z.iso.date()).max(400).default([]).describe('holidays and days of other events'),
  precondition: durationWithin('0s', '12h').optional().describe('how long before it the load was already moved'),
  timezone: timezoneInput.describe('of a series whose times have no offset'),
  unit: z.enum(UNITS).optional().describe("of a series (default: as its column's name ends, or kW)"),
});
type Input = z.output<typeof input>;

const output = z.object({
  flexibility: flexibilitySchema.nullable().describe('null for a series'),
  delivered: deliveredSchema.nullable(),
  note: z.string().nullable(),
});

export const demandResponse = defineTool({
  name: 'demand_response',
  description:
    'Gives how many kW the site could shed now, for how long and at what cost in comfort, and the reduction that a ' +
    'demand-response event delivered against a 10-of-10 baseline.',
  input,
  output,
  run(given, { data, site, services }) {
    if (data.series) return fromSeries(given, data.series);
    if (!site || !services) throw new NeedsSite();
    return fromSite(given, site, services.demand());
  },
});

function spanOf({ from, to }: Input, zone: string): Span | undefined {
  if (from === undefined && to === undefined) return undefined;
  const [start = 0, end = 0] = Object.entries({ from, to }).map(([key, text = '']) => {
    const parsed = DateTime.fromISO(text.trim().replace(' ', 'T'), { zone });
    if (parsed.isValid && /^\s*\d{4}-\d\d-\d\d/.test(text)) return parsed.toMillis();
    throw new InvalidInput(`${key}: expected a time such as 2027-07-15T14:00, not ${JSON.stringify(text)}`);
  });
  if (end <= start || end - start > DAY) throw new InvalidInput('"to" must be after "from", by no more than a day');
  return { from: start, to: end };
}

/** The reduction, or why there is none to give. */
function tryDelivered(load: Load, span: Span, calendar: Calendar): Delivered | string {
  try {
    if (span.to - span.from > DAY) throw new Failure('it lasted over a day; name a part of it with "from" and "to"');
    return delivered(load, span, calendar);
  } catch (error) {
    if (error instanceof Failure) return `the reduction is unknown: ${error.message}`;
    throw error;
  }
}

function fromSeries(given: Input, file: NonNullable<ToolContext['data']['series']>): z.input<typeof output> {
  const { column, stepMs, values, offsetMinutes = 0 } = readSeries(file, given.timezone);
  const timezone = given.timezone ?? FixedOffsetZone.instance(offsetMinutes).name;
  const span = spanOf(given, timezone);
  if (!span) throw new InvalidInput('name the event, as in {"from":"2027-07-15T14:00","to":"2027-07-15T16:00"}');
  const [, named] = /(?:^|[^a-z])([km]?wh?)\W*$/i.exec(column) ?? [];
  const unit = given.unit ?? UNITS.find((known) => known.toLowerCase() === named?.toLowerCase()) ?? 'kW';
  const scale = conversion(unit, 'kW')?.scale ?? (conversion(unit, 'kWh')?.scale ?? 1) * (HOUR / stepMs);
  const load = { stepMs, kw: new Map([...values].map(([at, value]) => [at, value * scale])) };
  const result = tryDelivered(load, span, {
    timezone,
    excluded: new Set(given.exclude_days),
    leadMs: given.precondition ?? 0,
  });
  if (typeof result === 'string') throw new Failure(result);
  return {
    flexibility: null,
    delivered: result,
    note: `column ${column} was read as ${unit}, in the time zone ${timezone}`,
  };
}

async function fromSite(given: Input, site: SiteView, demand: Demand): Promise<z.input<typeof output>> {
  const { result, events } = await lookBack(given, site, demand);
  const isAsked = inForce(demand.windows, site.now().wall).length > 0;
  const obstacle = demand.obstacle() ?? (isAsked ? 'a request is in force already' : undefined);
  return {
    flexibility: flexibility({ ...(await standingOf(site, demand)), obstacle, events }),
    delivered: typeof result === 'string' ? null : result,
    note: typeof result === 'string' ? result : null,
  };
}

/** What the last few events delivered. */
export async function pastEvents(site: SiteView, demand: Demand): Promise<Delivered[]> {
  const windows = demand.windows.filter(({ capKw }) => capKw === undefined);
  return windows.length === 0 ? [] : (await lookBack(input.parse({}), site, demand)).events;
}

async function lookBack(
  given: Input,
  site: SiteView,
  { rules, meter, windows }: Demand,
): Promise<{ result: Delivered | string; events: Delivered[] }> {
  const { wall } = site.now();
  const { timezone } = site.facts();
  const begun = windows
    .filter(({ from }) => from < wall)
    .map((window) => ({ ...window, to: Math.min(window.to, wall) }));
  const named = begun.findLast(({ id }) => given.request === undefined || id === given.request);
  if (given.request !== undefined && !named) throw new InvalidInput(`no request "${given.request}" has begun`);
  const span = spanOf(given, timezone) ?? named;
  const events = begun.filter(({ capKw, to }) => capKw === undefined && to < wall).slice(-EVENTS_RECALLED);

  const earliest = Math.min(span?.from ?? Infinity, events[0]?.from ?? Infinity);
  const load =
    meter && earliest < wall ? await loadOf(site, meter, wall - earliest + 2 * LOOK_BACK_DAYS * DAY) : undefined;
  const closed = holidays(site.facts().schedules.values(), wall);
  const excluded = new Set([...given.exclude_days, ...closed, ...begun.flatMap((other) => datesOf(other, timezone))]);
  const calendar = { timezone, excluded, leadMs: given.precondition ?? rules.preconditionMs };
  const why = meter ? 'no request has begun' : 'the site file names no "demand.meter" to measure a reduction by';
  return {
    result: load && span ? tryDelivered(load, span, calendar) : why,
    events: events.map((event) => load && tryDelivered(load, event, calendar)).filter((one) => typeof one === 'object'),
  };
}

/** The recent dates on which a schedule departs from its week. */
function holidays(schedules: Iterable<Schedule>, wall: number): string[] {
  const exceptions = [...schedules].flatMap((schedule) => schedule.exceptions);
  return Array.from({ length: 366 }, (_, back) => Math.floor(wall / DAY) - back)
    .filter((day) => exceptions.some(({ from, to }) => day >= from && day <= to))
    .map((day) => isoTime(day * DAY).slice(0, 10));
}

async function loadOf(site: SiteView, { point, kwPerUnit }: Meter, sinceMs: number): Promise<Load> {
  const periods = await site.aggregates(point, sinceMs, STEP_MS);
  const known = periods.flatMap(({ time, mean }): [number, number][] =>
    mean === null ? [] : [[Date.parse(time), mean * kwPerUnit]],
  );
  return { stepMs: STEP_MS, kw: new Map(known) };
}
