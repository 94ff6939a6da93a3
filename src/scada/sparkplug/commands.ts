import { hash } from 'node:crypto';
import { type Clock, isoTime } from '../../core/clock.ts';
import { formatDuration, SECOND } from '../../core/duration.ts';
import { messageOf } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import { formatValue, type PointId, type Value } from '../../core/point.ts';
import type { AuditRecord } from '../../core/proposal.ts';
import { printable } from '../../core/text.ts';
import { type Inbox, MAX_REQUEST_BYTES, type RequestKind } from '../inbox.ts';
import type { Outline } from '../site.ts';
import type { Aliases } from './aliases.ts';
import { POINT_TYPES, REBIRTH } from './names.ts';
import type { NodeMetric, Request } from './node-metrics.ts';
import { decode, type Order } from './payload.ts';

/** By this a lease is known to be one that Sparkplug asked for. */
export const REASON = 'a Sparkplug command';
/** How far a command's timestamp may be from the daemon's time, either way. */
const MAX_SKEW_MS = 30 * SECOND;
const MAX_METRICS = 100;

type Parts = {
  inbox: Inbox;
  aliases: Aliases;
  accept: readonly RequestKind[];
  clock: Clock;
  log: Log;
  outline(): Outline;
  /** Undefined while the node is not born. */
  metrics(): ReadonlyMap<string, NodeMetric> | undefined;
  onRebirth(): void;
  onResult(): void;
};

export type Command = { topic: string; device?: string; payload: Buffer; isRetained: boolean };
/** A request, and the points whose `Last Result` answers it. With none, the site's does. */
type Task = Request & { points: PointId[] };
type Reply = Partial<AuditRecord> & { error?: string; result?: Partial<AuditRecord> };

/** Turns NCMD and DCMD into the requests that plain JSON has, and keeps what came of them. */
export class Commands {
  readonly results = new Map<PointId | undefined, { text: string; at: number; id?: string }>();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** It never rejects. */
  async receive(command: Command): Promise<void> {
    const { topic, device, payload } = command;
    const read = opened(payload);
    if (typeof read === 'string') return this.#refuse(topic, [], read);
    const named = read.orders.map(({ name, alias, value }) => ({ name: this.#nameOf(device, name, alias), value }));
    const isRebirth = ({ name }: Order): boolean => device === undefined && name === REBIRTH;
    const orders = named.filter((order) => !isRebirth(order));
    const points = orders.flatMap(({ name }) => this.#pointOf(device, name) ?? []);
    if (command.isRetained)
      return this.#refuse(topic, points, 'retained: it is never carried out; clear it, and publish without retain');
    // It moves nothing, and a host whose clock is off must still see the site.
    if (named.some((order) => isRebirth(order) && order.value === true)) this.#parts.onRebirth();
    if (orders.length === 0) return;

    const { timestamp = 0 } = read;
    const tasks = this.#untimely(read.timestamp) ?? this.#tasks(device, orders, timestamp);
    if (typeof tasks === 'string') return this.#refuse(topic, points, tasks);
    // A message that is delivered twice is the same to the byte, and another has at least another timestamp.
    const digest = hash('sha256', Buffer.concat([Buffer.from(`${topic}\0`), payload])).slice(0, 32);
    const expires = isoTime(timestamp + MAX_SKEW_MS);
    await Promise.all(
      tasks.map(async ({ kind, content, points: answered }, index) => {
        const id = index === 0 ? digest : `${digest}-${index}`;
        const reply: Reply = await this.#parts.inbox.take(kind, { id, expires, ...content });
        this.#answer(answered, (point) => describe(kind, reply, point), id);
      }),
    );
  }

  /** A command that waited for approval has a second result. */
  hear(record: AuditRecord): void {
    const points = record.writes.map(({ point }) => point).filter((id) => this.results.get(id)?.id === record.id);
    if (points.length > 0) this.#answer(points, (point) => describe('command', record, point), record.id);
  }

  /** A device's metric is named by its point's id. Where a command gives both name and alias, they must agree. */
  #nameOf(device: string | undefined, name: string | undefined, alias: number | undefined): string | undefined {
    const given = name === undefined || device === undefined ? name : `${device}.${name}`;
    const meant = alias === undefined ? undefined : this.#parts.aliases.nameOf(alias);
    return given && meant && given !== meant ? undefined : (given ?? meant);
  }

  #pointOf(device: string | undefined, name = ''): PointId | undefined {
    const { metrics, outline } = this.#parts;
    if (device === undefined) return metrics()?.get(name)?.point;
    return outline().writable.has(name) && name.startsWith(`${device}.`) ? name : undefined;
  }

  #untimely(timestamp: number | undefined): string | undefined {
    if (timestamp === undefined) return 'malformed: it has no timestamp';
    const ageMs = this.#parts.clock.now().wall - timestamp;
    if (Math.abs(ageMs) < MAX_SKEW_MS) return undefined;
    const off = `${formatDuration(Math.abs(ageMs))} ${ageMs > 0 ? 'behind' : 'ahead of'} the gateway's clock`;
    return `stale: its timestamp is ${off}, and the limit is ${formatDuration(MAX_SKEW_MS)}`;
  }

  /** Or why the whole command is refused. */
  #tasks(device: string | undefined, orders: Order[], timestamp: number): Task[] | string {
    const { accept, outline } = this.#parts;
    const metrics = this.#parts.metrics();
    if (!metrics) return 'offline: the node was not born';
    const tasks: Task[] = [];
    const writes: { point: PointId; value: Value }[] = [];
    for (const { name, value } of orders) {
      if (name === undefined || (device !== undefined && !name.startsWith(`${device}.`)))
        return 'malformed: a metric has no name or alias that is in the birth';
      if (value === undefined)
        return `malformed: ${name} has no value, or one that is historical or does not fit its datatype`;
      if (device !== undefined) {
        writes.push({ point: name, value });
        continue;
      }
      const { write, datatype, point } = metrics.get(name) ?? {};
      if (!write) return `malformed: ${name} is no metric that can be written`;
      if (POINT_TYPES[typeof value as keyof typeof POINT_TYPES] !== datatype)
        return `malformed: ${name} takes a ${datatype}`;
      const request = write(value);
      if (request && request.kind !== 'release' && !accept.includes(request.kind))
        return `accept: "${request.kind}" is not under scada.sparkplug.accept in the site file`;
      if (request) tasks.push({ ...request, points: point ? [point] : [] });
    }
    if (device === undefined) return tasks;
    const { writable } = outline();
    const waitMs = Math.max(...writes.map(({ point }) => writable.get(point)?.approvalMs ?? 0));
    const content = { writes, reason: REASON, expires: isoTime(timestamp + MAX_SKEW_MS + waitMs) };
    return [{ kind: 'command', content, points: writes.flatMap(({ point }) => (writable.has(point) ? point : [])) }];
  }

  #refuse(topic: string, points: PointId[], why: string): void {
    const text = `rejected, ${printable(why).slice(0, 500)}`;
    this.#parts.log.warn(`scada: a command on ${printable(topic).slice(0, 200)} was ${text}`);
    this.#answer(points, () => text);
  }

  #answer(points: PointId[], textFor: (point?: PointId) => string, id?: string): void {
    const at = performance.now();
    for (const point of points.length > 0 ? points : [undefined])
      this.results.set(point, { text: textFor(point), at, id });
    this.#parts.onResult();
  }
}

/** Or why it cannot be read. */
function opened(payload: Buffer): ReturnType<typeof decode> | string {
  if (payload.length > MAX_REQUEST_BYTES) return `oversized: it is over the limit of ${MAX_REQUEST_BYTES} bytes`;
  try {
    const read = decode(payload);
    if (read.orders.length > MAX_METRICS) return `oversized: it has over ${MAX_METRICS} metrics`;
    return read.orders.length > 0 ? read : 'malformed: it has no metric';
  } catch (error) {
    return `malformed: it is no Sparkplug B payload (${messageOf(error)})`;
  }
}

/** The first word is `rejected`, `pending`, `done`, or the outcome of a write. This is a public format. */
function describe(kind: RequestKind, reply: Reply, point: PointId | undefined): string {
  if (reply.error !== undefined) return `rejected, ${kind}: ${reply.error}`;
  const { verdict, findings = [], writes = [] } = reply.result ?? reply;
  const finding = findings.find((each) => each.point === point) ?? findings[0];
  const about = finding?.point && finding.point !== point ? `${finding.point}: ` : '';
  const because = finding ? `, ${finding.rule}: ${about}${finding.message}` : '';
  if (verdict === 'rejected' || verdict === 'pending') return `${verdict}${because}`;
  const write = writes.find((each) => each.point === point);
  if (kind !== 'command' || !write) return `done, ${kind}`;
  const detail = write.outcome === 'confirmed' || !write.detail ? '' : `: ${write.detail}`;
  return `${write.outcome}, ${formatValue(write.applied ?? '')}${detail}${about ? '' : because}`;
}
