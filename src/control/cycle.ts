import type { Clock } from '../core/clock.ts';
import type { Device, Listener } from '../core/driver.ts';
import type { Events } from '../core/events.ts';
import type { Log } from '../core/log.ts';
import type { PointId } from '../core/point.ts';
import type { Latitude } from '../core/proposal.ts';
import type { Policy } from '../safety/limits.ts';
import type { SavedPoint } from '../safety/saved.ts';
import { busyWith, currentValue } from '../safety/situation.ts';
import { Arbiter } from './arbiter.ts';
import { Connectivity } from './connectivity.ts';
import { Gate } from './gate.ts';
import { type Commit, Ledger } from './ledger.ts';
import { Poller } from './poller.ts';
import { LatestReadings } from './snapshot.ts';
import { Trail } from './trail.ts';
import { Work } from './work.ts';

export type CycleParts = {
  policy: Policy;
  clock: Clock;
  /** Tells a hung poll from a slow one, whatever the speed of `clock`. */
  hostClock: Clock;
  log: Log;
  events: Events;
  saved: ReadonlyMap<PointId, SavedPoint>;
  commit: Commit;
  newId(): string;
  openDevices(listener: (device: string) => Listener): ReadonlyMap<string, Device>;
};

/** Reading and writing, moved by `step` alone. A step awaits nothing. */
export class Cycle {
  readonly latest: LatestReadings;
  readonly ledger: Ledger;
  readonly arbiter: Arbiter;
  readonly poller: Poller;
  readonly devices = new Map<string, Connectivity>();
  readonly polling = new Work();
  readonly writing = new Work();
  readonly #parts: CycleParts;

  constructor(parts: CycleParts) {
    const { policy, clock, hostClock, log, events, newId } = parts;
    this.#parts = parts;
    this.latest = new LatestReadings(policy.points.values());
    this.ledger = new Ledger({ ...parts, latest: this.latest });
    for (const [id, points] of Map.groupBy(policy.points.values(), ({ device }) => device)) {
      this.devices.set(id, new Connectivity(id, points, clock, log));
    }
    const devices = [...parts.openDevices((id) => this.#listener(id))];
    const gate = new Gate(this.ledger, new Map(devices.map(([id, { writer }]) => [id, writer])));
    const trail = new Trail(this.ledger, events, log);
    this.arbiter = new Arbiter({ ledger: this.ledger, gate, trail, work: this.writing, newId });
    const polls = devices.flatMap(([, device]) => device.polls);
    this.poller = new Poller(polls, this.polling, hostClock);
  }

  poll(): void {
    this.poller.step(this.#parts.clock.now().mono);
  }

  step(): void {
    const { mono } = this.#parts.clock.now();
    for (const device of this.devices.values()) device.step(mono);
    this.arbiter.step();
  }

  isBusy(point: PointId): boolean {
    return busyWith(this.ledger.situation(), point) !== undefined;
  }

  latitude(point: PointId): Latitude | undefined {
    const { min, max, max_step, max_hold } = this.#parts.policy.limits.get(point) ?? {};
    if (min === undefined || max === undefined) return undefined;
    const current = currentValue(this.ledger.situation(), point);
    return {
      current: typeof current === 'number' ? current : undefined,
      min,
      max,
      maxStep: max_step,
      maxHoldMs: max_hold,
    };
  }

  #listener(id: string): Listener {
    const device = this.devices.get(id);
    return {
      reading: (reading) => {
        this.latest.update(id, reading);
        device?.heard(reading);
        this.#parts.events.emit('reading', id, reading);
      },
      up: () => device?.link(undefined),
      down: (cause) => device?.link(cause),
    };
  }
}
