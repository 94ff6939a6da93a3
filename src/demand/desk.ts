import { z } from 'zod';
import type { Demand } from '../building/demand.ts';
import type { Site } from '../config/site.ts';
import { type Clock, type Instant, isoTime } from '../core/clock.ts';
import { DAY, formatDuration } from '../core/duration.ts';
import { Failure, InvalidInput, messageOf, NotFound } from '../core/errors.ts';
import { takingTurns } from '../core/in-turn.ts';
import type { Log } from '../core/log.ts';
import type { PointId } from '../core/point.ts';
import type { Caller } from '../core/proposal.ts';
import { goodNumber, type Reading, type Snapshot } from '../core/sample.ts';
import { listSome } from '../core/text.ts';
import { modeOf } from '../safety/limits.ts';
import type { Store } from '../store/store.ts';
import { CapLease, ORCHESTRATOR } from './lease.ts';
import { RecentPower } from './meter.ts';
import { type Outcome, outcomes } from './outcome.ts';
import {
  type Kept,
  keptSchema,
  type messageSchema,
  nameOf,
  type RequestView,
  spanOf,
  viewOf,
  type Wish,
} from './request.ts';

const MAX_OPEN = 50;
const MAX_OVER = 150;
/** A baseline must know the days of earlier requests, to leave them out. */
const KEPT_MS = 90 * DAY;
const NO_AGENT = 'no energy agent is at work on a zone that may be shed';
const IN_SHADOW = 'the site is in shadow mode, so nothing is shed';
const HALTED = 'the site is halted, so nothing is shed until "gridwarden resume"';

type Parts = {
  clock: Clock;
  log: Log;
  store: Pick<Store, 'readSetting' | 'saveSetting' | 'readAggregates'>;
  site(): Site;
  freeze(now: Instant, points: readonly PointId[]): Snapshot;
  /** The setpoints that agents at work may write. */
  driven(): PointId[];
  /** How many are at work. */
  orchestrators(): number;
  isHalted(): boolean;
  newId(): string;
  record(caller: Caller, reason: string): Promise<unknown>;
  /** Runs the agents that act on requests, ahead of their period. */
  wake(type: 'energy' | 'orchestrator'): void;
};

export type Placed = RequestView & { warnings: string[] };

/** Takes caps and events, and keeps them across restarts. The energy agent meets them, or for a fleet the orchestrator. */
export class DemandDesk {
  readonly lease: CapLease;
  readonly #parts: Parts;
  #kept: Kept[] = [];
  #isRestored = false;
  #power: RecentPower | undefined;
  #active: string[] = [];
  readonly #inTurn = takingTurns();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.lease = new CapLease(() => this.#kept, parts.clock);
  }

  /** Only the first call reads the disk. */
  async restore(): Promise<void> {
    if (this.#isRestored) return;
    const { data } = z.array(keptSchema).safeParse((await this.#parts.store.readSetting('demand')) ?? []);
    if (!data) this.#parts.log.error('demand: the stored requests cannot be read, so none is in force');
    this.#kept = data ?? [];
    this.#isRestored = true;
  }

  hear(device: string, reading: Reading): void {
    const { meter } = this.#parts.site().demand;
    if (meter !== this.#power?.meter) this.#power = meter && new RecentPower(meter);
    this.#power?.add(device, reading);
  }

  step({ wall }: Instant): void {
    // Its end is stored for the baseline's sake, and the store reports its own trouble.
    if (this.lease.step())
      this.#inTurn(() => this.#parts.store.saveSetting('demand', this.#kept)).catch(() => undefined);
    const active = this.#kept.filter(({ from, to }) => from <= wall && wall < to).map(({ id }) => id);
    if (active.join() === this.#active.join()) return;
    const { log, wake } = this.#parts;
    for (const request of this.#kept) {
      const isActive = active.includes(request.id);
      if (isActive === this.#active.includes(request.id)) continue;
      const lasting =
        request === this.lease.request()
          ? 'while the orchestrator renews it'
          : `for ${formatDuration(request.to - wall)}`;
      log.info(`demand: ${nameOf(request)} ${isActive ? `is in force ${lasting}` : 'is over'}`);
      wake(request.fleet ? 'orchestrator' : 'energy');
    }
    this.#active = active;
  }

  /** What agents and tools see. */
  view(): Demand {
    const windows = this.#kept.filter(({ from, to }) => from < to).sort((a, b) => a.from - b.from);
    return {
      ...this.#parts.site().demand,
      windows: windows.flatMap((one) => (one.fleet ? [] : { ...one, isLeased: one.writer === ORCHESTRATOR.writer })),
      fleetWindows: windows.filter(({ fleet }) => fleet),
      meanKw: (overMs) => this.#meanKw(overMs),
      driven: () => this.#driven(),
      obstacle: () => this.#obstacle(),
    };
  }

  async list(sinceMs: number): Promise<(RequestView & Outcome)[]> {
    const { clock, store, site } = this.#parts;
    const { wall } = clock.now();
    const requests = this.#kept.filter(({ to }) => to > wall - sinceMs).sort((a, b) => a.from - b.from);
    const outcomeOf = await outcomes(store, site(), requests[0]?.from ?? wall, wall);
    return requests.map((request) => ({ ...viewOf(request, wall), ...outcomeOf(request) }));
  }

  /** Those that are in force. */
  active(): RequestView[] {
    const { wall } = this.#parts.clock.now();
    return this.#open(wall).flatMap((request) => (request.from <= wall ? viewOf(request, wall) : []));
  }

  place(wish: Wish, caller: Caller): Promise<Placed> {
    return this.#inTurn(async () => {
      const { clock, site, newId, record } = this.#parts;
      const { wall } = clock.now();
      const { kw: capKw, fleet, reason } = wish;
      const span = spanOf(wish, wall, site().timezone);
      const request = { id: newId().slice(0, 8), ...span, capKw, fleet, ...caller, reason };
      if (this.#open(wall).length >= MAX_OPEN)
        throw new Failure(`${MAX_OPEN} requests are waiting or in force, which is the limit`);
      const warnings = fleet ? this.#checkFleet() : this.#check(request);
      await this.#add(request, wall);
      const when = `from ${isoTime(request.from)} to ${isoTime(request.to)}`;
      await record(caller, `${nameOf(request)} ${when}${reason && `: ${reason}`}`);
      return { ...viewOf(request, wall), warnings };
    });
  }

  /** Places an orchestrator's cap, or changes the one in force. */
  takeLease(capKw: number, ms: number): Promise<void> {
    return this.#inTurn(async () => {
      const { clock, newId, record } = this.#parts;
      const { wall } = clock.now();
      const held = this.lease.request();
      const { id, from } = held ?? { id: newId().slice(0, 8), from: wall };
      const request = { id, from, to: wall + ms, capKw, ...ORCHESTRATOR, reason: '' };
      await this.#add(request, wall);
      this.lease.hold(request, ms);
      await record(ORCHESTRATOR, `${nameOf(request)}, for as long as it is renewed`);
    });
  }

  endLease(): Promise<void> {
    return this.#inTurn(async () => {
      const request = this.lease.request();
      if (!request) return;
      this.lease.hold(request, 0);
      await this.#parts.record(ORCHESTRATOR, `released ${nameOf(request)}`);
    });
  }

  /** With no id, all that the caller may cancel: an operator anyone's, and any other writer its own. */
  cancel(id: string | undefined, caller: Caller): Promise<RequestView[]> {
    return this.#inTurn(async () => {
      const { clock, store, record } = this.#parts;
      const { wall } = clock.now();
      const own = this.#open(wall).filter(({ writer }) => [writer, 'operator'].includes(caller.writer));
      const chosen = own.filter((request) => id === undefined || request.id === id);
      if (chosen.length === 0) {
        const others = own.length > 0 ? `; there is ${listSome(own.map(nameOf))}` : '';
        throw new NotFound(`no request${id ? ` "${id}"` : ''} that you may cancel is waiting or in force${others}`);
      }
      for (const request of chosen) Object.assign(request, { to: Math.max(request.from, wall), cancelled: true });
      await record(caller, `cancelled ${chosen.map(nameOf).join(', ')}`);
      await store.saveSetting('demand', this.#kept).catch((error: unknown) => {
        throw new Failure(`it is cancelled, but would be back after a restart: ${messageOf(error)}`);
      });
      return chosen.map((request) => viewOf(request, wall));
    });
  }

  async receive(message: z.output<typeof messageSchema>, caller: Caller): Promise<object> {
    if (message.action !== 'cancel') return this.place(message, caller);
    return { cancelled: await this.cancel(message.request, caller) };
  }

  /** It replaces any request of its id. */
  async #add(request: Kept, wall: number): Promise<void> {
    const open = this.#open(wall);
    const over = this.#kept.filter((other) => !open.includes(other) && other.to > wall - KEPT_MS);
    const kept = [...[...over.slice(-MAX_OVER), ...open].filter(({ id }) => id !== request.id), request];
    await this.#parts.store.saveSetting('demand', kept).catch((error: unknown) => {
      throw new Failure(`the request cannot be stored, so it is refused: ${messageOf(error)}`);
    });
    this.#kept = kept;
  }

  #open(wall: number): Kept[] {
    return this.#kept.filter(({ to, cancelled }) => to > wall && !cancelled);
  }

  #meanKw(overMs: number): number | undefined {
    const { clock, freeze, site } = this.#parts;
    const [now, { meter }] = [clock.now(), site().demand];
    const present = meter && goodNumber(freeze(now, [meter.point]), meter.point);
    if (!meter || present === undefined) return undefined;
    return (
      (meter === this.#power?.meter ? this.#power.meanKw(now.mono, overMs) : undefined) ?? present * meter.kwPerUnit
    );
  }

  #driven(): PointId[] {
    const { demand, facts } = this.#parts.site();
    const zones = demand.rules.ranked.map((id) => facts.zones.get(id));
    const sheddable = new Set(zones.flatMap((zone) => [zone?.heating, zone?.cooling]));
    return this.#parts.driven().filter((point) => sheddable.has(point));
  }

  #obstacle(): string | undefined {
    const { site, isHalted } = this.#parts;
    const points = this.#driven();
    if (points.length === 0) return NO_AGENT;
    if (points.every((point) => modeOf(site().policy, point) === 'shadow')) return IN_SHADOW;
    return isHalted() ? HALTED : undefined;
  }

  #checkFleet(): string[] {
    const { site, orchestrators, isHalted } = this.#parts;
    if (orchestrators() !== 1)
      throw new Failure(
        `a request on the fleet needs one orchestrator agent at work, and there are ${orchestrators()}`,
      );
    return site().policy.mode === 'shadow' ? [IN_SHADOW] : isHalted() ? [HALTED] : [];
  }

  /** Throws where the request could do nothing, and otherwise gives what may keep it from being met. */
  #check({ from, to, capKw }: Kept): string[] {
    const { meter, rules } = this.#parts.site().demand;
    const obstacle = this.#obstacle();
    const hint = this.#parts.orchestrators() > 0 ? '; for the whole fleet, add --fleet' : '';
    if (obstacle === NO_AGENT) throw new Failure(NO_AGENT + hint);
    if (capKw !== undefined && !meter)
      throw new Failure('a cap needs a meter; name one as "demand.meter" in the site file');
    if (capKw === undefined && to - from > rules.maxEventMs) {
      throw new InvalidInput(`an event may last ${formatDuration(rules.maxEventMs)}, by "demand.max_event"`);
    }
    const isBlind = capKw !== undefined && this.#meanKw(0) === undefined;
    return [obstacle ?? [], isBlind ? `${meter?.point} has no fresh reading, and the cap needs one` : []].flat();
  }
}
