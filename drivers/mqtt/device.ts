import type { Delivery, DeviceContext, DeviceStats, Permit, Writer } from '../../src/core/driver.ts';
import { formatValue } from '../../src/core/point.ts';
import { Confirmations } from './confirmations.ts';
import { commandPayload } from './payload.ts';
import { type Message, Reader } from './reader.ts';
import { type DeviceSettings, topicsOf } from './settings.ts';
import { MAX_MESSAGES_PER_SECOND, Throttle } from './throttle.ts';

/** One device, as its broker's connection sees it. */
export type MqttDevice = Writer & {
  topics: string[];
  receive(topic: string, payload: Buffer, retained: boolean): void;
  /** Its topics are subscribed to. */
  up(): void;
  down(cause: string): void;
  /** Ends and refuses writes, and tells the listener nothing. */
  cutOff(cause: string): void;
  stats(): DeviceStats;
};

export function mqttDevice(
  settings: DeviceSettings,
  publish: (topic: string, payload: string) => void,
  { id, clock, log, listener }: DeviceContext,
): MqttDevice {
  const points = new Map(Object.entries(settings.points));
  const reader = new Reader(settings);
  const confirmations = new Confirmations();
  const throttle = new Throttle(take, (topic) =>
    complain(`over ${MAX_MESSAGES_PER_SECOND} messages a second on ${topic}; some are dropped`),
  );
  const stats: DeviceStats = { errors: 0 };
  const logged = new Set<string>();
  /** Why the broker is of no use now. */
  let linkProblem: string | undefined = `not yet connected to the broker ${settings.broker}`;
  let areAllOffline = false;

  function complain(problem: string): void {
    stats.errors++;
    if (!logged.has(problem)) log.warn(`${id}: ${problem}`, { device: id });
    logged.add(problem);
  }

  function take(message: Message): void {
    const wasOfflineOn = reader.offlineOn;
    const report = reader.read(message);
    if (reader.offlineOn !== wasOfflineOn) followAvailability();
    if (report.problem !== undefined) complain(report.problem);
    if (!report.reading) return;
    const reading = confirmations.withoutEchoes(report.reading, report.spoke);
    if (Object.values(reading.bad ?? {}).includes('garbled')) stats.errors++;
    if (!reading.bad && !reading.stale && Object.keys(reading.values).length === 0) return;
    areAllOffline = false;
    listener.reading(reading);
    if (!message.retained) confirmations.heard(reading.values);
  }

  function absence(): string | undefined {
    return reader.offlineOn && `${reader.offlineOn} says that it is offline`;
  }

  function followAvailability(): void {
    const cause = absence();
    if (cause !== undefined) {
      reportDown(cause);
    } else if (linkProblem === undefined) {
      areAllOffline = false;
      listener.up();
    }
  }

  function reportDown(cause: string): void {
    listener.down(cause);
    if (!areAllOffline) {
      stats.errors++;
      const bad = Object.fromEntries([...points.keys()].map((name) => [name, 'offline'] as const));
      listener.reading({ at: clock.now(), values: {}, bad });
    }
    areAllOffline = true;
    confirmations.abandon(cause);
  }

  async function write(permit: Permit): Promise<Delivery> {
    const { name, value } = permit;
    const point = points.get(name);
    if (point?.command_topic === undefined) return unsent(`${id} has no writable point ${name}`);
    const payload = commandPayload(value, point);
    if (payload === undefined) return unsent(`the ${point.type} cannot hold ${formatValue(value)}`);
    // What has already arrived must not be taken for the answer.
    throttle.flush();
    const objection = linkProblem ?? absence() ?? permit.objection();
    if (objection !== undefined) return unsent(objection);
    const sent = clock.now();
    publish(point.command_topic, payload);
    const delivery = await confirmations.expect({ ...point, name }, value, sent.wall);
    if (delivery.outcome === 'confirmed') stats.latencyMs = clock.now().mono - sent.mono;
    else stats.errors++;
    return delivery;
  }

  function cutOff(cause: string): void {
    linkProblem = cause;
    throttle.clear();
    reader.forgetAvailability();
    confirmations.abandon(cause);
  }

  return {
    topics: topicsOf(settings),
    receive: (topic, payload, retained) => throttle.offer({ topic, payload, retained, arrived: clock.now() }),
    write,
    up() {
      linkProblem = undefined;
      followAvailability();
    },
    down(cause) {
      reportDown(cause);
      cutOff(cause);
    },
    cutOff,
    stats: () => ({ ...stats }),
  };
}

function unsent(detail: string): Delivery {
  return { outcome: 'not_sent', detail };
}
