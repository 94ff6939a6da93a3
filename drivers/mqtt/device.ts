import type { Delivery, DeviceContext, Permit, Writer } from '../../src/core/driver.ts';
import { formatDuration, SECOND } from '../../src/core/duration.ts';
import { formatValue, sameValue, type Value } from '../../src/core/point.ts';
import { commandPayload, type NamedPoint, parsePayload } from './payload.ts';
import type { DeviceSettings } from './settings.ts';

const DEFAULT_CONFIRM_MS = 10 * SECOND;

/** One device, as its broker's connection sees it. */
export type MqttDevice = Writer & {
  topics: string[];
  receive(topic: string, payload: Buffer, retained: boolean): void;
  /** Its topics are subscribed to. */
  up(): void;
  down(cause: string): void;
  /** Ends and refuses writes, and tells the listener nothing. */
  cutOff(cause: string): void;
};

/** A write that has left, and the other value that the device last reported since. */
type Awaited = { name: string; value: Value; other?: Value; settle(delivery: Delivery): void };

export function mqttDevice(
  settings: DeviceSettings,
  publish: (topic: string, payload: string) => void,
  context: DeviceContext,
): MqttDevice {
  const { id, listener } = context;
  const points = Object.entries(settings.points).map(([name, point]): NamedPoint => ({ ...point, name }));
  const pointsByTopic = Map.groupBy(points, ({ topic }) => topic);
  const awaited = new Set<Awaited>();
  /** Why nothing can be written now. */
  let obstacle: string | undefined = `not yet connected to the broker ${settings.broker}`;
  let reportedDown = false;

  function receive(topic: string, payload: Buffer, retained: boolean): void {
    const { values, bad } = parsePayload(payload, pointsByTopic.get(topic) ?? []);
    const hasBad = Object.keys(bad).length > 0;
    if (!hasBad && Object.keys(values).length === 0) return;
    const at = context.clock.now();
    listener.reading({ at, ...(retained ? { values: {}, stale: values } : { values }), ...(hasBad && { bad }) });
    if (retained) return;
    for (const write of awaited) {
      if (!Object.hasOwn(values, write.name)) continue;
      if (sameValue(values[write.name], write.value)) write.settle({ outcome: 'confirmed' });
      else write.other = values[write.name];
    }
  }

  async function write(permit: Permit): Promise<Delivery> {
    const point = points.find(({ name }) => name === permit.name);
    if (point?.command_topic === undefined) return unsent(`${id} has no writable point ${permit.name}`);
    const payload = commandPayload(permit.value, point);
    if (payload === undefined) return unsent(`the ${point.type} cannot hold ${formatValue(permit.value)}`);
    const objection = obstacle ?? permit.objection();
    if (objection !== undefined) return unsent(objection);
    publish(point.command_topic, payload);
    return confirmation(point, permit.value);
  }

  /** Another value does not end the wait: a report that was already on its way says nothing of the write. */
  function confirmation(point: NamedPoint, value: Value): Promise<Delivery> {
    const withinMs = point.confirm_within ?? DEFAULT_CONFIRM_MS;
    return new Promise((resolve) => {
      const write: Awaited = {
        name: point.name,
        value,
        settle(delivery) {
          clearTimeout(deadline);
          awaited.delete(write);
          resolve(delivery);
        },
      };
      const deadline = setTimeout(() => write.settle(unconfirmed(point, write.other, withinMs)), withinMs);
      awaited.add(write);
    });
  }

  function up(): void {
    obstacle = undefined;
    reportedDown = false;
    listener.up();
  }

  function down(cause: string): void {
    listener.down(cause);
    if (!reportedDown) {
      const bad = Object.fromEntries(points.map(({ name }) => [name, 'offline'] as const));
      listener.reading({ at: context.clock.now(), values: {}, bad });
    }
    reportedDown = true;
    cutOff(cause);
  }

  function cutOff(cause: string): void {
    obstacle = cause;
    for (const write of awaited) write.settle({ outcome: 'unknown', detail: `published, but then ${cause}` });
  }

  return { topics: [...pointsByTopic.keys()], receive, write, up, down, cutOff };
}

function unsent(detail: string): Delivery {
  return { outcome: 'not_sent', detail };
}

function unconfirmed({ topic, unit }: NamedPoint, other: Value | undefined, withinMs: number): Delivery {
  if (other !== undefined) return { outcome: 'mismatch', detail: `the device reports ${formatValue(other, unit)}` };
  return { outcome: 'unknown', detail: `no value on ${topic} within ${formatDuration(withinMs)}` };
}
