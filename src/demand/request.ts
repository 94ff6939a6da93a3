import { DateTime } from 'luxon';
import { z } from 'zod';
import { isoTime } from '../core/clock.ts';
import { DAY, formatDuration, MINUTE } from '../core/duration.ts';
import { InvalidInput } from '../core/errors.ts';
import { durationWithin } from '../core/schema.ts';

const LONGEST_MS = 31 * DAY;

const time = z.string().max(40).describe("ISO 8601, or 14:00; in the site's zone unless it has an offset");
const span = {
  from: time.optional(),
  to: time.optional(),
  for: durationWithin('1m', '31d').optional(),
  reason: z.string().max(500).default(''),
  fleet: z.boolean().optional().describe("it is on the demand of the orchestrator's whole fleet"),
};

export const capSchema = z.strictObject({ kw: z.number().positive().max(1e7), ...span });
export const eventSchema = z.strictObject(span);
export const cancelSchema = z.strictObject({
  request: z.string().min(1).max(100).optional().describe('its id; with none, all that the caller may cancel'),
});
export type Wish = z.output<typeof eventSchema> & { kw?: number };

export const messageSchema = z.discriminatedUnion('action', [
  capSchema.extend({ action: z.literal('cap') }),
  eventSchema.extend({ action: z.literal('event') }),
  cancelSchema.extend({ action: z.literal('cancel') }),
]);

/** This is a stored format. A cancelled request's `to` is when it was cancelled, or its `from` if that is later. */
export const keptSchema = z.object({
  id: z.string(),
  from: z.number(),
  to: z.number(),
  capKw: z.number().optional(),
  writer: z.string(),
  user: z.string().optional(),
  reason: z.string(),
  cancelled: z.boolean().optional(),
  fleet: z.boolean().optional(),
});
export type Kept = z.output<typeof keptSchema>;

export const viewSchema = z.object({
  id: z.string(),
  kind: z.enum(['cap', 'event']),
  kw: z.number().nullable(),
  fleet: z.boolean(),
  from: z.string(),
  to: z.string(),
  state: z.enum(['waiting', 'active', 'ended', 'cancelled']),
  writer: z.string(),
  user: z.string().nullable(),
  reason: z.string(),
});
export type RequestView = z.output<typeof viewSchema>;

export function nameOf({ id, capKw, fleet }: Kept): string {
  return `${fleet ? 'fleet ' : ''}${capKw === undefined ? `event ${id}` : `cap ${id} of ${capKw} kW`}`;
}

export function viewOf(request: Kept, wall: number): RequestView {
  const { id, capKw, fleet = false, from, to, cancelled, writer, user, reason } = request;
  return {
    id,
    kind: capKw === undefined ? 'event' : 'cap',
    kw: capKw ?? null,
    fleet,
    from: isoTime(from),
    to: isoTime(to),
    state: cancelled ? 'cancelled' : wall < from ? 'waiting' : wall < to ? 'active' : 'ended',
    writer,
    user: user ?? null,
    reason,
  };
}

const TIME_OF_DAY = /^\d\d?:\d\d(:\d\d)?$/;

/** A time of day is taken on the day of `near`. */
function readTime(key: string, typed: string, near: DateTime): DateTime {
  const text = typed.trim().replace(/^\d:/, '0$&').replace(' ', 'T');
  const full = TIME_OF_DAY.test(text) ? `${near.toISODate()}T${text}` : text;
  const parsed = DateTime.fromISO(full, { zone: near.zone });
  if (parsed.isValid && /^\d{4}-\d\d-\d\dT/.test(full)) return parsed;
  throw new InvalidInput(`${key}: expected a time such as 14:00 or 2027-07-15T14:00, not ${JSON.stringify(typed)}`);
}

/** Times of day mean the next such span that is not yet over. One that has begun starts now. */
export function spanOf(wish: Wish, wall: number, timezone: string): { from: number; to: number } {
  if ((wish.to === undefined) === (wish.for === undefined)) {
    throw new InvalidInput('a request must end: give it either "for" or "to"');
  }
  const now = DateTime.fromMillis(wall, { zone: timezone });
  function onDay(day: DateTime): { from: number; to: number } {
    const start = wish.from === undefined ? now : readTime('from', wish.from, day);
    const end = wish.to === undefined ? start.plus(wish.for ?? 0) : readTime('to', wish.to, start);
    const isOvernight = end <= start && TIME_OF_DAY.test(wish.to?.trim() ?? '');
    return { from: start.toMillis(), to: end.plus({ days: Number(isOvernight) }).toMillis() };
  }
  const today = onDay(now);
  const { from, to } = today.to > wall ? today : onDay(now.plus({ days: 1 }));
  const onSite = (time: number): string => DateTime.fromMillis(time, { zone: timezone }).toFormat('yyyy-MM-dd HH:mm');
  if (to <= wall) throw new InvalidInput(`it ended at ${onSite(to)}, and the site's time is ${onSite(wall)}`);
  if (to - from < MINUTE) throw new InvalidInput('"to" must be at least a minute after "from"');
  if (Math.max(from - wall, to - from) > LONGEST_MS) {
    throw new InvalidInput(`a request may start within ${formatDuration(LONGEST_MS)}, and last as long`);
  }
  return { from: Math.max(from, wall), to };
}
