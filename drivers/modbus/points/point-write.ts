import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from '../../../src/core/clock.ts';
import type { Delivery, Permit } from '../../../src/core/driver.ts';
import { formatValue, type Value } from '../../../src/core/point.ts';
import type { Reading } from '../../../src/core/sample.ts';
import type { Fault } from '../wire/client.ts';
import type { Admission } from './admission.ts';
import { holdsBits, widthOf } from './layout.ts';
import type { Point } from './points.ts';
import { decode } from './reader.ts';
import { isFault } from './replies.ts';
import type { Unit } from './unit-access.ts';

const DEFAULT_CONFIRM_MS = 1000;
const REREAD_MS = 100;

export type Writing = { unit: Unit; admission: Admission; clock: Clock; readBack(reading: Reading): void };

export async function writePoint(point: Point, permit: Permit, writing: Writing): Promise<Delivery> {
  const { unit, admission } = writing;
  const data = point.codec.encode(permit.value);
  if (data === undefined) return { outcome: 'not_sent', detail: cannotHold(point, permit.value) };
  const obstacle = admission.isDue() ? await admission.check('write') : undefined;
  if (obstacle) return { outcome: 'not_sent', detail: obstacle.cause };
  const objection = (): string | undefined =>
    admission.isRevoked() ? 'the device went away after its identity was checked' : permit.objection();
  const reply = await unit.write(writeFunction(point), point.write_address ?? point.address, data, objection);
  if (!isFault(reply)) return confirm(point, point.codec.decode(data, 0), writing);
  if (reply.reason !== 'refused') admission.revoke();
  return { outcome: reply.outcome, detail: reply.cause };
}

/** Some devices acknowledge a write at once and show it a moment later. */
async function confirm(point: Point, expected: Value | undefined, writing: Writing): Promise<Delivery> {
  const { unit, admission, clock } = writing;
  const blocks = [{ table: point.table, address: point.address, count: widthOf(point), points: [point] }];
  const deadline = performance.now() + (point.confirm_within ?? DEFAULT_CONFIRM_MS);
  let wasLost = false;
  for (;;) {
    let at = clock.now();
    const obstacle: Fault | undefined = wasLost && admission.isDue() ? await admission.check('write') : undefined;
    const answers = obstacle ? [] : await unit.readBlocks('write', blocks, () => (at = clock.now()));
    const fault: Fault | undefined = obstacle ?? answers.map(({ reply }) => reply).find(isFault);
    const reading = decode(answers, at);
    if (!fault) writing.readBack({ ...reading, readBack: true });
    else if (fault.reason !== 'refused') {
      admission.revoke();
      wasLost = true;
    }
    const [held] = Object.values(reading.values);
    if (held !== undefined && held === expected) return { outcome: 'confirmed' };
    const leftMs = deadline - performance.now();
    if (leftMs <= 0 || unit.isClosed()) return unconfirmed(held, point, fault);
    await sleep(Math.min(REREAD_MS, leftMs));
  }
}

function writeFunction(point: Point): 5 | 6 | 15 | 16 {
  if (point.write_function !== undefined) return point.write_function;
  if (holdsBits(point.table)) return 5;
  return widthOf(point) === 1 ? 6 : 16;
}

function cannotHold({ type, values }: Point, value: Value): string {
  if (values) return `${formatValue(value)} is not one of ${Object.values(values).join(', ')}`;
  return `the ${type} cannot hold ${formatValue(value)}`;
}

function unconfirmed(held: Value | undefined, point: Point, fault: Fault | undefined): Delivery {
  if (held !== undefined) return { outcome: 'mismatch', detail: `the device reports ${formatValue(held, point.unit)}` };
  return { outcome: 'unknown', detail: `acknowledged, but not read back: ${fault?.cause ?? 'the value is invalid'}` };
}
