import type { Clock } from '../../core/clock.ts';
import type { Log } from '../../core/log.ts';
import type { Snapshot } from '../../core/sample.ts';
import type { Telemetry } from '../../core/telemetry.ts';
import type { Link } from '../link.ts';
import type { Aliases } from './aliases.ts';
import { type Described, DeviceMetrics } from './device-metrics.ts';
import { type NodeId, REBIRTH, topicOf, type Verb } from './names.ts';
import type { NodeMetric } from './node-metrics.ts';
import { DATATYPES, encode, type Metric, withValue } from './payload.ts';

type Parts = {
  id: NodeId;
  bdSeq: number;
  link: Pick<Link, 'publish' | 'hurry'>;
  aliases: Aliases;
  clock: Clock;
  log: Log;
  snapshot(): Snapshot;
  onRefused(problem: string): void;
};

type Device = { metrics: DeviceMetrics; isAlive: boolean; wasHeard: boolean };
type Done = (error?: Error) => void;

export function bdSeqMetric(bdSeq: number, timestamp: number): Metric {
  return { name: 'bdSeq', timestamp, datatype: DATATYPES.Int64, long: bdSeq };
}

/** All that is published from one NBIRTH to the next. Making it sends the births. */
export class Session {
  readonly #parts: Parts;
  readonly #devices = new Map<string, Device>();
  readonly #toldOf = new Set<string>();
  #shown: ReadonlyMap<string, NodeMetric>;
  #seq = 0;

  constructor(parts: Parts, own: ReadonlyMap<string, NodeMetric>, points: readonly Described[]) {
    const { bdSeq, aliases } = parts;
    this.#parts = parts;
    this.#shown = own;
    for (const [id, some] of Map.groupBy(points, ({ device }) => device))
      this.#devices.set(id, { metrics: new DeviceMetrics(some, aliases), isAlive: false, wasHeard: false });
    const timestamp = this.#now();
    this.#publish('NBIRTH', undefined, [
      bdSeqMetric(bdSeq, timestamp),
      { name: REBIRTH, timestamp, datatype: DATATYPES.Boolean, boolean: false },
      ...[...own].map(([name, { datatype, value }]) =>
        withValue({ name, alias: aliases.of(name), timestamp, datatype: DATATYPES[datatype] }, datatype, value),
      ),
    ]);
    for (const [id, device] of this.#devices) this.#bear(id, device);
  }

  /** Publishes what has changed. False where these are not the metrics of the birth. */
  show(own: ReadonlyMap<string, NodeMetric>): boolean {
    if (own.size !== this.#shown.size || ![...own.keys()].every((name) => this.#shown.has(name))) return false;
    const timestamp = this.#now();
    const changed = [...own].flatMap(([name, { datatype, value, at }]) => {
      const before = this.#shown.get(name);
      if (before?.value === value && before.at === at) return [];
      return withValue({ alias: this.#parts.aliases.of(name), timestamp }, datatype, value);
    });
    this.#shown = own;
    if (changed.length > 0) this.#publish('NDATA', undefined, changed);
    return true;
  }

  /** Call it about once a second. A device that has just given a value is spared, since its state may lag. */
  buryIf(isLost: (device: string) => boolean): void {
    for (const [id, device] of this.#devices) {
      if (device.isAlive && !device.wasHeard && isLost(id)) this.bury(id);
      device.wasHeard = false;
    }
  }

  bury(id: string): void {
    const device = this.#devices.get(id);
    if (!device?.isAlive) return;
    device.isAlive = false;
    this.#publish('DDEATH', id, []);
  }

  send(message: Telemetry, isHistorical: boolean, done: Done): void {
    const { device: id, values } = message;
    const device = this.#devices.get(id);
    const hasValues = Object.keys(values).length > 0;
    // Its death has said all that a failed poll can.
    if (device && !device.isAlive && !hasValues) {
      done();
      return;
    }
    // Before the data, which then knows what quality the host has been shown.
    if (device && !device.isAlive) this.#bear(id, device);
    const metrics = device?.metrics.data(message, isHistorical, (name) => this.#leaveOut(`${id}.${name}`)) ?? [];
    if (!device || metrics.length === 0) {
      done(hasValues ? new Error(`the site no longer has the points of a message from ${id}`) : undefined);
      return;
    }
    device.wasHeard ||= hasValues && !isHistorical;
    this.#publish('DDATA', id, metrics, done);
    // The backlog's pace is set by how soon the broker has each message.
    if (isHistorical) this.#parts.link.hurry();
  }

  #leaveOut(point: string): void {
    if (this.#toldOf.has(point)) return;
    this.#toldOf.add(point);
    this.#parts.log.warn(`scada: ${point} has left the site or changed its type, so Sparkplug cannot send its past`);
  }

  #bear(id: string, device: Device): void {
    device.isAlive = true;
    this.#publish('DBIRTH', id, device.metrics.birth(this.#parts.snapshot()));
  }

  #publish(verb: Verb, device: string | undefined, metrics: Metric[], done?: Done): void {
    const { id, link, onRefused } = this.#parts;
    const payload = encode({ timestamp: this.#now(), seq: this.#seq, metrics });
    this.#seq = (this.#seq + 1) % 256;
    const message = { topic: topicOf(id, verb, device), payload, qos: 0, retain: false } as const;
    link.publish(message, done ?? ((error) => error && onRefused(error.message)));
  }

  #now(): number {
    return Math.round(this.#parts.clock.now().wall);
  }
}
