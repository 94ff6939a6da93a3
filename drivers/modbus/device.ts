import { setTimeout as sleep } from 'node:timers/promises';
import type { Instant } from '../../src/core/clock.ts';
import type { Delivery, Device, DeviceContext, Permit } from '../../src/core/driver.ts';
import { formatValue, type Value } from '../../src/core/point.ts';
import type { ReadFault, Reading } from '../../src/core/sample.ts';
import type { Bus, Lane } from './bus.ts';
import type { Fault, Reply, Request } from './client.ts';
import { type Codec, codecFor } from './codec.ts';
import { widthOf } from './layout.ts';
import { type Block, planReads } from './plan.ts';
import type { DeviceSettings, PointSettings } from './settings.ts';

const READ_FUNCTIONS = { coil: 1, discrete: 2, holding: 3, input: 4 } as const;
const DEFAULT_CONFIRM_MS = 1000;
const REREAD_MS = 100;

type Point = PointSettings & { name: string; codec: Codec };
type Result = { reading: Reading; faults: Fault[] };

export function modbusDevice(settings: DeviceSettings, bus: Bus, context: DeviceContext): Omit<Device, 'close'> {
  const { unit_id: unit, timeout: timeoutMs } = settings;
  const { id, listener } = context;
  const points = Object.entries(settings.points).map(
    ([name, point]): Point => ({ ...point, name, codec: codecFor(point) }),
  );
  const plan = planReads(points);
  const refused = new Set<Block<Point>>();
  /** The points that were read back since the latest poll began. What that poll holds of them may be older. */
  const overtaken = new Set<string>();

  async function read(lane: Lane, blocks: Block<Point>[]): Promise<Result> {
    let at: Instant | undefined;
    const replies = await bus.run(lane, {
      requests: blocks.map(({ table, address, count }) => ({ unit, function: READ_FUNCTIONS[table], address, count })),
      timeoutMs,
      starting() {
        at = context.clock.now();
        if (lane === 'poll') overtaken.clear();
        return undefined;
      },
    });
    if (lane === 'poll') noteRefusals(blocks, replies);
    const reading = decode(blocks, replies, at ?? context.clock.now());
    return { reading, faults: replies.filter((reply): reply is Fault => !Buffer.isBuffer(reply)) };
  }

  /** A unit that refuses a read is up, so nothing else would tell why those points are bad. */
  function noteRefusals(blocks: Block<Point>[], replies: Reply[]): void {
    for (const [index, block] of blocks.entries()) {
      const reply = replies[index];
      if (Buffer.isBuffer(reply)) refused.delete(block);
      else if (reply?.reason === 'refused' && !refused.has(block)) {
        refused.add(block);
        const names = block.points.map(({ name }) => name).join(', ');
        context.log.warn(`${id}: cannot read ${names} (${block.table} ${block.address}): ${reply.cause}`);
      }
    }
  }

  async function poll(): Promise<void> {
    const { reading, faults } = await read('poll', plan);
    if (bus.isClosed()) return;
    for (const name of overtaken) delete reading.values[name];
    const fault = faults.find(({ reason }) => reason !== 'refused');
    if (fault) listener.down(fault.cause);
    else listener.up();
    listener.reading(reading);
  }

  async function write(permit: Permit): Promise<Delivery> {
    const point = points.find(({ name }) => name === permit.name);
    if (!point?.writable) return { outcome: 'not_sent', detail: `${id} has no writable point ${permit.name}` };
    const data = point.codec.encode(permit.value);
    if (data === undefined) {
      return { outcome: 'not_sent', detail: `the ${point.type} cannot hold ${formatValue(permit.value)}` };
    }
    const request: Request = { unit, function: writeFunction(point), address: point.address, data };
    const [reply] = await bus.run('write', { requests: [request], timeoutMs, starting: () => permit.objection() });
    if (reply && !Buffer.isBuffer(reply)) return { outcome: reply.outcome, detail: reply.cause };
    return confirm(point, point.codec.decode(data, 0));
  }

  /** Some devices acknowledge a write at once and show it a moment later. */
  async function confirm(point: Point, expected: Value | undefined): Promise<Delivery> {
    const blocks = planReads([point]);
    const deadline = performance.now() + (point.confirm_within ?? DEFAULT_CONFIRM_MS);
    for (;;) {
      const { reading, faults } = await read('write', blocks);
      if (faults.length === 0) {
        overtaken.add(point.name);
        listener.reading({ ...reading, readBack: true });
      }
      const held = Object.hasOwn(reading.values, point.name) ? reading.values[point.name] : undefined;
      if (held !== undefined && held === expected) return { outcome: 'confirmed' };
      const leftMs = deadline - performance.now();
      if (leftMs <= 0 || bus.isClosed()) return unconfirmed(held, point, faults[0]);
      await sleep(Math.min(REREAD_MS, leftMs));
    }
  }

  return { polls: [{ everyMs: settings.every, run: poll }], writer: { write } };
}

function decode(blocks: Block<Point>[], replies: Reply[], at: Instant): Reading {
  const values: Record<string, Value> = {};
  let bad: Record<string, ReadFault> | undefined;
  for (const [index, block] of blocks.entries()) {
    const reply = replies[index];
    const data = Buffer.isBuffer(reply) ? reply : undefined;
    const reason = reply && !Buffer.isBuffer(reply) ? reply.reason : 'invalid';
    for (const { name, address, codec } of block.points) {
      const value = data && codec.decode(data, address - block.address);
      if (value !== undefined) values[name] = value;
      else {
        bad ??= {};
        bad[name] = reason;
      }
    }
  }
  return bad ? { at, values, bad } : { at, values };
}

function writeFunction(point: Point): 5 | 6 | 15 | 16 {
  if (point.write_function !== undefined) return point.write_function;
  if (point.table === 'coil') return 5;
  return widthOf(point) === 1 ? 6 : 16;
}

function unconfirmed(held: Value | undefined, point: Point, fault: Fault | undefined): Delivery {
  if (held !== undefined) return { outcome: 'mismatch', detail: `the device reports ${formatValue(held, point.unit)}` };
  return { outcome: 'unknown', detail: `acknowledged, but not read back: ${fault?.cause ?? 'the value is invalid'}` };
}
