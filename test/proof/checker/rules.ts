// What no device may see, rule by rule, as docs/safety.md and docs/site-file.md put it. Each returns its complaint.
//
// A request is judged at some moment between `since`, when it was asked, and `now`, when it left. The rules that the
// gate checks again at the head of the queue must hold at `now`.
import {
  allows,
  DAY,
  EPSILON,
  holdOf,
  holds,
  isLive,
  isOpen,
  isSetpoint,
  mayBecome,
  ms,
  rank,
  writersOf,
} from './document.ts';

const spared = ({ limit, writer }) => limit.exempt?.includes(writer);

/** The cases that applied all the while, so that the gateway cannot have judged without them. */
function casesOf({ limit, site, points, since, now, walls }) {
  return (limit.when ?? []).filter((when) =>
    when.schedule
      ? walls.every((wall) => isOpen(site.schedules[when.schedule], wall) === (when.is ?? true))
      : points[when.point].fresh(since, now).every((value) => holds(when, value)),
  );
}

/** From outside the range, the nearest bound is allowed however far away it is. */
function isBoundFor(limit, from, value) {
  return [limit, ...(limit.when ?? [])].some(
    ({ min, max }) => (from < min && value === min) || (from > max && value === max),
  );
}

function partnersOf({ site, id }, type) {
  return Object.values(site.interlocks ?? {}).filter(
    (lock) => lock.type === type && [lock.low, lock.high, lock.point, ...(lock.points ?? [])].includes(id),
  );
}

/** What the gateway may take a partner to be. What it has itself made true counts, whether it was told so or not. */
function partner({ points, now, kind }, id, lastKnownWillDo) {
  const point = points[id];
  const told = point.fresh(now, now);
  if (told.length === 0 && lastKnownWillDo && kind !== 'request' && point.lastKnown !== undefined) {
    told.push(point.lastKnown);
  }
  return told.length > 0 && point.movedBy === 'gateway' ? [point.truth] : told;
}

export const forEveryWrite = {
  shadow: ({ site, limit }) => !isLive(site, limit) && 'the point is in shadow mode',
  finite: ({ value }) => typeof value === 'number' && !Number.isFinite(value) && 'it is not finite',
  type: ({ value, point }) => typeof value !== typeof point.truth && `the point is a ${typeof point.truth}`,
  range: ({ limit, value }) => !allows(limit, value) && 'it is out of range, or not on the list',

  run_time({ limit, value, point, age }) {
    const { switched, truth } = point;
    if (!switched || switched.on !== Boolean(truth) || Boolean(value) === switched.on) return;
    const least = ms(switched.on ? limit.min_on : limit.min_off);
    return age(switched) < least && `it has been ${switched.on ? 'on' : 'off'} for ${age(switched)} of ${least} ms`;
  },

  gap(write) {
    for (const { low, high, min } of partnersOf(write, 'gap')) {
      const others = partner(write, write.id === low ? high : low, true);
      const isWideEnough = (at) => (write.id === low ? at - write.value : write.value - at) >= min - EPSILON;
      // A broken gap may be widened, by a request only where that would have met it when it was judged.
      const { truth, lastKnown } = write.point;
      const widens = [truth, lastKnown].some((from) => (write.id === low ? write.value < from : write.value > from));
      const other = write.id === low ? high : low;
      const wasLegal = write.points[other].fresh(write.since, write.now).some(isWideEnough);
      const mends = wasLegal || (write.request?.writes.some(({ point }) => point === other) ?? true);
      if (widens && mends && others.length > 0) continue;
      if (!others.some(isWideEnough)) return `the partner is at [${others}], and the gap is ${min}`;
    }
  },

  sum(write) {
    const { id, value, point, now } = write;
    for (const { points, max } of partnersOf(write, 'sum')) {
      if ([point.truth, point.lastKnown, ...point.fresh(now, now)].some((before) => value <= before)) continue;
      const others = points.filter((other) => other !== id).map((other) => Math.min(...partner(write, other, true)));
      const sum = others.reduce((total, other) => total + other, Number(value));
      if (sum > max + EPSILON) return `with [${others}] the sum is over ${max}`;
    }
  },

  forbid(write) {
    for (const { to = write.value, while: condition } of partnersOf(write, 'forbid')) {
      if (to !== write.value) continue;
      const others = partner(write, condition.point, false);
      if (others.every((other) => holds(condition, other))) return `${condition.point} is at [${others}]`;
    }
  },

  audit({ recorded, kind, diskFailing }) {
    return !recorded && !(diskFailing && kind !== 'request') && 'its intent is not on disk';
  },
};

export const forRequests = {
  writers: ({ limit, writer }) => !writersOf(limit).includes(writer) && `${writer} is not listed`,
  halted: ({ halted }) => halted && 'the site is halted',
  once: ({ request, id }) => request.sent.has(id) && 'this id has written the point before',
  when: (write) => casesOf(write).some((when) => !allows(when, write.value)) && 'a case that applies forbids it',

  max_step(write) {
    const { limit, value, point, since, now } = write;
    const cases = [limit, ...casesOf(write)];
    const most = Math.min(...cases.map((each) => each.max_step ?? Infinity));
    if (most === Infinity || spared(write)) return;
    const readings = point.fresh(since, now);
    if (readings.some((from) => Math.abs(value - from) <= most + EPSILON || isBoundFor(limit, from, value))) return;
    return `it is more than ${most} from [${readings}]`;
  },

  min_interval(write) {
    const { limit, point, writer, age } = write;
    const last = point.spent.findLast((each) => rank(limit, each.writer) <= rank(limit, writer));
    return !spared(write) && last && age(last) < ms(limit.min_interval) && `${last.writer} wrote ${age(last)} ms ago`;
  },

  max_writes_per_day(write) {
    const { limit, point, writer, age } = write;
    if (limit.max_writes_per_day === undefined || spared(write)) return;
    const spent = point.spent.filter((each) => rank(limit, each.writer) <= rank(limit, writer) && age(each) < DAY);
    return spent.length >= limit.max_writes_per_day && `${spent.length} writes are spent`;
  },

  max_hold({ limit, request }) {
    return (
      isSetpoint(limit) && limit.max_hold && holdOf(limit, request) > ms(limit.max_hold) && 'the lease is too long'
    );
  },

  requires(write) {
    const dead = write.limit.requires?.find((id) => write.points[id].fresh(write.now, write.now).length === 0);
    return dead && !spared(write) && `${dead} has no fresh reading`;
  },

  outranked({ limit, point: { lease }, writer, now }) {
    return lease?.until > now && rank(limit, lease.writer) < rank(limit, writer) && `${lease.writer} holds the point`;
  },

  manual_change({ limit, point: { manual }, writer, age }) {
    const keepOff = writer.startsWith('agent:') && manual && age(manual) < ms(limit.manual_hold ?? '2h');
    return keepOff && `it was changed at the device ${age(manual)} ms ago`;
  },

  approval({ limit, writer, request }) {
    if (!limit.needs_approval?.includes(writer)) return;
    return !(request.approvedAt - request.at <= ms(limit.approve_within ?? '15m')) && 'it was not approved in time';
  },

  no_change({ limit, point, value, since, now }) {
    if (limit.kind === 'action' || point.isDoubted) return;
    return point.readings(since, now).every((reading) => reading === value) && 'it changes nothing';
  },
};

/** Nobody asked for these, so the claim to be a fallback or a protection is all that excuses them. */
export const forFallbacks = {
  kind: ({ limit }) => !isSetpoint(limit) && 'only a setpoint has a fallback',

  fallback({ limit, point, value, since, now, leased }) {
    if (value === limit.fallback) return;
    const own = limit.fallback === 'restore' ? [...point.ownValues] : [limit.fallback];
    const goals = [...own.map((goal) => ({ value: goal })), ...leased()];
    if (goals.some((goal) => mayBecome(goal, value, limit))) return;
    const isStepFrom = (from) =>
      (Math.abs(value - from) <= limit.max_step + EPSILON || isBoundFor(limit, from, value)) &&
      goals.some((goal) => (value - from) * (goal.value - value) >= 0);
    if (limit.fallback_ramp && [point.lastKnown, ...point.fresh(since, now)].some(isStepFrom)) return;
    return 'it is not the fallback, a step of its ramp, or the value of a lease';
  },
};

export const forProtections = {
  protection({ site, writer, id, value, protecting }) {
    const name = writer.slice('protection:'.length);
    if (site.protections?.[name]?.write[id] !== value) return `${writer} does not write that`;
    return !protecting(name) && `${writer} has no cause to act`;
  },
};
