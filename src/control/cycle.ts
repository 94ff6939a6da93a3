import type { Clock } from '../core/clock.ts';
import type { Device, Listener, Writer } from '../core/driver.ts';
import type { Alarm, Events } from '../core/events.ts';
import type { Log } from '../core/log.ts';
import type { Point, PointId } from '../core/point.ts';
import type { AuditRecord, Caller, Latitude } from '../core/proposal.ts';
import { latitudeOf } from '../safety/latitude.ts';
import type { Policy } from '../safety/limits.ts';
import { busyWith } from '../safety/situation.ts';
import { type AlarmRule, Alarms } from './alarms.ts';
import { Arbiter } from './arbiter.ts';
import { Connectivity } from './connectivity.ts';
import { type CounterStore, withTotals } from './counters.ts';
import { Gate } from './gate.ts';
import { type Commit, Ledger, type SavedPoints } from './ledger.ts';
import { Poller } from './poller.ts';
import { Protections } from './protections.ts';
import { newRecord, unsent } from './records.ts';
import { LatestReadings } from './snapshot.ts';
import { Trail } from './trail.ts';
import { readPoints } from './watch.ts';
import { Work } from './work.ts';

export type CycleParts = {
  clock: Clock;
  /** Tells a hung poll from a slow one, whatever the speed of `clock`. */
  hostClock: Clock;
  log: Log;
  events: Events;
  counters: CounterStore;
  alarms: { saved: Alarm[]; save(alarms: Alarm[]): void };
  commit: Commit;
  newId(): string;
};

export type Adoption = {
  policy: Policy;
  alarms: ReadonlyMap<string, AlarmRule>;
  saved: SavedPoints;
  /** Devices that were closed, because their entries changed. */
  closed: readonly string[];
  /** Opens the devices that are not open, and gives them all. */
  openDevices(listener: (device: string) => Listener): ReadonlyMap<string, Device>;
};

/** Reading and writing, moved by `poll` and `step` alone. Neither awaits anything. */
export class Cycle {
  readonly latest = new LatestReadings();
  readonly ledger: Ledger;
  readonly protections: Protections;
  readonly alarms: Alarms;
  readonly arbiter: Arbiter;
  readonly poller: Poller;
  readonly polling = new Work();
  readonly writing = new Work();
  devices = new Map<string, Connectivity>();
  /** By device, the points that have a limit. */
  #limited = new Map<string | undefined, PointId[]>();
  readonly #writers = new Map<string, Writer>();
  readonly #trail: Trail;
  readonly #parts: CycleParts;

  constructor(parts: CycleParts) {
    const { hostClock, log, events, newId } = parts;
    this.#parts = parts;
    this.ledger = new Ledger({ ...parts, latest: this.latest });
    this.#trail = new Trail(this.ledger, events, log);
    const gate = new Gate(this.ledger, this.#writers);
    this.arbiter = new Arbiter({ ledger: this.ledger, gate, trail: this.#trail, work: this.writing, newId });
    this.protections = new Protections({ ledger: this.ledger, arbiter: this.arbiter, work: this.writing, newId });
    this.alarms = new Alarms({ ...parts.alarms, log, events });
    events.on('record', (record) => this.alarms.note(record));
    this.poller = new Poller(this.polling, hostClock);
  }

  /** Takes up a site file, at the start or on a reload. */
  adopt({ policy, alarms, saved, closed, openDevices }: Adoption): void {
    const { clock, log } = this.#parts;
    const isClosed = new Set(closed);
    const before = { devices: this.devices, points: this.ledger.policy.points };
    const isSame = ({ id, source }: Point): boolean => source !== undefined && source === before.points.get(id)?.source;
    this.latest.adopt(policy.points.values(), (point) => !isClosed.has(point.device) || isSame(point));
    this.ledger.adopt(policy, saved);
    this.#limited = Map.groupBy(policy.limits.keys(), (point) => policy.points.get(point)?.device);
    this.#read([...policy.limits.keys()]);
    this.alarms.rules = alarms;
    this.devices = new Map();
    for (const [id, points] of Map.groupBy(policy.points.values(), ({ device }) => device)) {
      this.devices.set(id, (!isClosed.has(id) && before.devices.get(id)) || new Connectivity(id, points, clock, log));
    }
    const devices = openDevices((id) => this.#listener(id));
    this.#writers.clear();
    for (const [id, { writer }] of devices) this.#writers.set(id, writer);
    this.poller.adopt([...devices.values()].flatMap(({ polls }) => polls));
  }

  poll(inWaves = false): void {
    this.poller.step(this.#parts.clock.now().mono, inWaves);
  }

  step(): void {
    const { mono } = this.#parts.clock.now();
    for (const device of this.devices.values()) device.step(mono);
    this.arbiter.step();
    const situation = this.ledger.situation();
    this.protections.step(situation);
    this.alarms.step(situation, this.protections.acting);
  }

  /** Audits something that a person did, and that is no write. */
  record(cause: AuditRecord['cause'], caller: Caller, reason: string, points: PointId[] = []): Promise<AuditRecord> {
    const heading = { ...caller, id: this.#parts.newId(), cause, reason };
    const closed = this.#trail.close(
      newRecord(
        this.ledger.situation(),
        heading,
        points.map((point) => unsent(point, null)),
      ),
    );
    this.writing.track(closed);
    return closed;
  }

  isBusy(point: PointId): boolean {
    return busyWith(this.ledger.situation(), point) !== undefined;
  }

  latitude(point: PointId): Latitude | undefined {
    return latitudeOf(this.ledger.situation(), point);
  }

  #read(points: PointId[] | undefined): void {
    if (points)
      readPoints(points, { ledger: this.ledger, trail: this.#trail, work: this.writing, newId: this.#parts.newId });
  }

  #listener(id: string): Listener {
    const { counters: store, log, events } = this.#parts;
    const device = this.devices.get(id);
    const counters = device?.points.filter(({ counter }) => counter) ?? [];
    return {
      reading: (raw) => {
        const reading = withTotals(raw, counters, store, log);
        this.latest.update(id, reading);
        this.#read(this.#limited.get(id));
        device?.heard(reading);
        events.emit('reading', id, reading);
      },
      up: () => device?.link(undefined),
      down: (cause) => device?.link(cause),
    };
  }
}
