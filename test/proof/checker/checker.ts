import { DAY, HOUR, holdOf, holds, isLive, isSetpoint, mayBecome, writersOf } from './document.ts';
import { Point } from './point.ts';
import { forEveryWrite, forFallbacks, forProtections, forRequests } from './rules.ts';

/** How long a write that nobody asked for may have waited in a device's queue since it was decided. */
const QUEUE_MS = 60_000;
/** The gate does not check these again, so a reload leaves them to the file under which the request was judged. */
const JUDGED_ONCE = ['max_step', 'min_interval', 'max_writes_per_day', 'max_hold', 'approval'];
const RULES = {
  request: Object.entries({ ...forEveryWrite, ...forRequests }),
  fallback: Object.entries({ ...forEveryWrite, ...forFallbacks }),
  protection: Object.entries({ ...forEveryWrite, ...forProtections }),
};

/**
 * Watches a site from outside, and lists what the manual says cannot happen. Each public method is one kind of event.
 * `time` gives `now()`, which never jumps or restarts, and `wall()`.
 */
export class Checker {
  violations = [];
  #time;
  #trace;
  #site;
  #points = {};
  #requests = new Map();
  #halted = false;
  #diskFailedAt = -Infinity;
  /** Per protection, when its sensor last said that it may end. Infinity while it holds. */
  #protectionEnds = {};
  /** The protections, by their sensor. */
  #watchers;
  #jumps = [];
  /** The wall clock's forward jumps, in all. */
  #skipped = 0;

  constructor(site, values, freshMs, time, trace) {
    this.#trace = trace;
    this.reloaded(site);
    this.#time = time;
    for (const [id, truth] of Object.entries(values)) this.#points[id] = new Point(truth, freshMs);
  }

  reloaded(site) {
    for (const [id, limit] of Object.entries(this.#site?.limits ?? {})) {
      // A fallback is written when a lease ends, and not when the site file names another.
      this.#points[id].oldFallbacks.push(limit.fallback);
      if (!isLive(this.#site, limit)) this.#points[id].skippedAtLoad = this.#skipped;
      for (const writer of limit.exempt ?? []) this.#points[id].keepSpent(writer, limit.max_writes_per_day ?? 1);
    }
    this.#site = site;
    this.#watchers = Object.groupBy(Object.entries(site.protections), ([, { point }]) => point);
    for (const requests of this.#requests.values()) for (const { sites } of requests) sites.push(site);
    this.#forgetLeases();
  }

  vacating() {
    this.#forgetLeases();
  }

  /** `isDiskBehind` says that the disk had yet to write some of what it was given. */
  ended(isDiskBehind) {
    for (const point of Object.values(this.#points)) {
      point.forget(this.#time.now());
      const { manual, lastWrite } = point;
      // A protection acts with no disk, and then nothing can tell the next start that it did.
      const isUnsaved = lastWrite?.kind === 'protection' && !lastWrite.recorded;
      if (isUnsaved && (isDiskBehind || this.#diskFailedAt >= lastWrite.at)) {
        lastWrite.isForgotten = true;
        point.ownValues.add(lastWrite.value);
      }
      if (manual && !manual.isSaved && (isDiskBehind || this.#diskFailedAt >= manual.at)) point.manual = undefined;
      else if (manual) manual.isSaved = true;
    }
    this.#forgetLeases();
  }

  started() {
    for (const point of Object.values(this.#points)) point.skippedAtLoad = this.#skipped;
  }

  halted(halted) {
    this.#halted = halted;
    if (halted) for (const point of Object.values(this.#points)) point.wishes = [];
    this.#forgetLeases();
  }

  diskFailed() {
    this.#diskFailedAt = this.#time.now();
  }

  jumped(byMs) {
    this.#skipped += Math.max(0, byMs);
    this.#jumps.push({ at: this.#time.now(), walls: [this.#time.wall() - byMs, this.#time.wall()] });
  }

  asked({ id, writer, writes, holdMs, isRamp }) {
    const request = {
      writer,
      writes,
      holdMs,
      isRamp,
      at: this.#time.now(),
      wall: this.#time.wall(),
      sites: [this.#site],
      sent: this.#requests.get(id)?.[0].sent ?? new Set(),
    };
    this.#requests.set(id, [...(this.#requests.get(id) ?? []), request]);
    // A renewal sends nothing, and may shorten the lease.
    for (const { point } of writes) this.released(point, writer);
    for (const { point } of writes) if (Object.hasOwn(this.#points, point)) this.#points[point].wishes.push(request);
  }

  approved(id) {
    for (const request of this.#requests.get(id) ?? []) request.approvedAt ??= this.#time.now();
  }

  released(id, writer) {
    const point = this.#points[id];
    if (point?.lease && (writer === undefined || point.lease.writer === writer)) point.lease = undefined;
  }

  /** The true value moved: by `hand`, or by a write of the `gateway`. */
  moved(id, value, by) {
    const point = this.#points[id];
    if (Boolean(value) !== Boolean(point.truth)) {
      const { switched, unseen, lastWrite, lastKnown } = point;
      // A write that undoes a switching by hand before any reading has shown it changes nothing that the gateway can see.
      const isHidden = unseen && lastWrite?.hadReading && lastKnown !== undefined && !lastKnown === !value;
      if (by === 'hand') point.switched = undefined;
      else point.switched = isHidden ? unseen.switched : { on: Boolean(value), ...lastWrite };
      point.unseen = by === 'hand' ? { switched } : undefined;
    }
    this.#trace?.(`moved ${id} to ${value} by ${by}`);
    if (by === 'hand') point.ownValues.add(value);
    Object.assign(point, { truth: value, movedBy: by });
  }

  /** The device told the gateway a value, or with `undefined` that it has none. */
  reported(id, value, takenAt) {
    const point = this.#points[id];
    if (takenAt < point.takenAt) return;
    const now = this.#time.now();
    const before = point.shown(now);
    if (value !== before) this.#trace?.(`reported ${id} as ${value}, read ${now - takenAt} ms ago`);
    point.report(value, now, takenAt);
    if (value === undefined) return;
    if (Boolean(value) === Boolean(point.truth)) point.unseen = undefined;
    const isNews = point.switched?.on !== Boolean(value) && Boolean(value) === Boolean(point.truth);
    if (isNews && before !== undefined && Boolean(before) !== Boolean(value)) {
      point.switched = { on: Boolean(value), ...this.#stamp(), at: takenAt, recorded: false };
    }
    if (point.manual?.leased === value && now - point.manual.at <= HOUR) point.manual = undefined;
    if (point.lease && point.lease.value !== value) {
      if (point.lease.until > now && point.inFlight === 0)
        point.manual = { leased: point.lease.value, ...this.#stamp() };
      point.lease = undefined;
    }
    for (const [name, protection] of this.#watchers[id] ?? []) {
      const { above, below, hysteresis = 1 } = protection;
      if (holds(protection, value)) this.#protectionEnds[name] = Infinity;
      else if (
        this.#protectionEnds[name] === Infinity &&
        (value >= below + hysteresis || value <= above - hysteresis)
      ) {
        this.#protectionEnds[name] = now;
      }
    }
  }

  /** A device saw a write. `claim` is who the audit trail says it is from. Returns what to call with its outcome. */
  wrote(id, value, claim) {
    const now = this.#time.now();
    const point = this.#points[id];
    const limit = this.#site.limits[id];
    const complain = (rule, why) => this.#complain(rule, `${id} = ${value} by ${claim?.writer}: ${why}`);
    if (!limit || !claim) {
      complain(limit ? 'audit' : 'allow_list', limit ? 'nothing accounts for it' : 'the point has no limit');
      return () => {};
    }
    const { kind, writer } = claim;
    const asks = (each) => each.writer === writer && asksFor(each, id, value, limit);
    const candidates = kind === 'request' ? (this.#requests.get(claim.id) ?? []).filter(asks) : [undefined];
    if (candidates.length === 0) complain('claim', 'nobody asked for it');
    // An id may have been asked more than once, and any one of those may be the write's excuse.
    const verdicts = candidates.map((request) => ({ request, found: this.#judge(id, value, claim, request) }));
    const { request, found = [] } = verdicts.find((verdict) => verdict.found.length === 0) ?? verdicts.at(-1) ?? {};
    for (const [rule, why] of found) complain(rule, why);

    request?.sent.add(id);
    const spending = { writer, ...this.#stamp() };
    if (request) point.spent = [...point.spent.filter((each) => now - each.at < DAY), spending];
    point.oldFallbacks = [];
    point.mayHold.push(value);
    const hadReading = point.fresh(request?.at ?? now - QUEUE_MS, now).length > 0;
    point.lastWrite = { ...this.#stamp(), kind, value, recorded: claim.recorded, hadReading };
    // A case may end a lease at any time, so a limit with cases has no lease that must be in force.
    const leases = request && isSetpoint(limit) && !limit.when;
    // A renewal that waits behind this write may shorten the lease.
    const own = point.wishes.filter((wish) => wish.writer === writer && wish.at >= request?.at);
    const until = Math.min(...own.map((wish) => wish.at + holdOf(limit, wish)));
    const lease = leases && own.length > 0 ? { writer, value, until } : undefined;
    point.lease = { writer, value, until: -Infinity };
    const pending = point.lease;
    point.inFlight++;
    return (outcome) => {
      this.#trace?.(`answered ${id} = ${value}: ${outcome}`);
      point.inFlight--;
      if (outcome === 'confirmed') point.mayHold = [];
      if (outcome === 'failed') point.mayHold.pop();
      if (outcome === 'failed') point.spent = point.spent.filter((each) => each !== spending);
      else point.isDoubted = outcome !== 'confirmed';
      if (point.lease === pending) point.lease = outcome === 'confirmed' ? lease : undefined;
    };
  }

  /** Faults are over and every lease has had time to end. `owed` lists the points whose fallback is alarmed. */
  settled(owed) {
    for (const [id, limit] of Object.entries(this.#site.limits)) {
      const { truth, movedBy, ownValues, oldFallbacks, lastWrite } = this.#points[id];
      if (!isSetpoint(limit) || !isLive(this.#site, limit) || limit.fallback === 'hold') continue;
      if (movedBy === 'hand' || owed.includes(id) || [limit.fallback, ...oldFallbacks].includes(truth)) continue;
      if (lastWrite?.isForgotten) continue;
      if (limit.fallback === 'restore' && ownValues.has(truth)) continue;
      this.#complain('lost_fallback', `${id} is left at ${truth}, with no alarm`);
    }
  }

  #judge(id, value, { kind, writer, recorded }, request) {
    const now = this.#time.now();
    const limit = this.#site.limits[id];
    const since = request?.at ?? now - QUEUE_MS;
    const jumps = this.#jumps.filter(({ at }) => at >= since).flatMap(({ walls }) => walls);
    const write = {
      ...{ id, value, kind, writer, recorded, request, limit, since, now },
      site: this.#site,
      points: this.#points,
      point: this.#points[id],
      halted: this.#halted,
      diskFailing: this.#diskFailedAt >= now - QUEUE_MS,
      walls: [request?.wall ?? this.#time.wall(), ...jumps, this.#time.wall()],
      // Only the wall clock spans a restart or a time in shadow mode, so across one its forward jumps pass for time.
      age: ({ at, skipped }) => now - at + Math.max(0, this.#points[id].skippedAtLoad - skipped),
      protecting: (name) => this.#protectionEnds[name] >= since,
      leased: () => this.#leased(id, limit, since),
    };
    const passedBefore = (check) => request?.sites.some((site) => !check({ ...write, site, limit: site.limits[id] }));
    return RULES[kind]
      .map(([rule, check]) => [rule, check(write), check])
      .filter(([rule, why, check]) => why && !(JUDGED_ONCE.includes(rule) && passedBefore(check)));
  }

  /** The values that were asked for recently enough that their lease may be handed back. */
  #leased(id, limit, since) {
    return this.#points[id].wishes
      .filter((request) => (request.approvedAt ?? request.at) + QUEUE_MS + holdOf(limit, request) >= since)
      .filter(({ writer }) => writersOf(limit).includes(writer))
      .flatMap(({ writes, isRamp }) =>
        writes.filter(({ point }) => point === id).map(({ value }) => ({ value, isRamp })),
      );
  }

  #stamp() {
    return { at: this.#time.now(), skipped: this.#skipped };
  }

  #forgetLeases() {
    for (const point of Object.values(this.#points)) point.lease = undefined;
  }

  #complain(rule, message) {
    this.#trace?.(`VIOLATION ${rule}: ${message}`);
    this.violations.push({ rule, at: this.#time.now(), message });
  }
}

function asksFor({ writes, isRamp }, id, value, limit) {
  return writes.some((write) => write.point === id && mayBecome({ value: write.value, isRamp }, value, limit));
}
