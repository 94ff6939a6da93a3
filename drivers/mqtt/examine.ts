import type { Broker, Diagnosis, ProbeContext } from '../../src/core/driver.ts';
import { formatDuration, SECOND } from '../../src/core/duration.ts';
import { jsonIn } from '../../src/core/parse.ts';
import { brokerAddress } from '../../src/host/broker.ts';
import { parseAvailability } from './availability.ts';
import { listen } from './listen.ts';
import { isTable, parsePayload, textOf } from './payload.ts';
import type { Message } from './reader.ts';
import { type DeviceSettings, topicsOf } from './settings.ts';
import { parseTimestamp, TIMESTAMP_FORMS } from './timestamp.ts';
import { type Advice, type Bridge, infoTopicsFor, parseBridge, zigbeeAdvice } from './zigbee2mqtt.ts';

const LISTEN_MS = SECOND;
const MAX_CLOCK_LEAD_MS = 5 * SECOND;

type Heard = { last: Map<string, Message>; bridges: Map<string, Bridge>; refused: Set<string> };

export async function examine({ brokers, devices, signal }: ProbeContext<DeviceSettings>): Promise<Diagnosis[]> {
  const all = Object.entries(brokers).map(([name, broker]) =>
    examineBroker(name, broker, new Map([...devices].filter(([, device]) => device.broker === name)), signal),
  );
  return (await Promise.all(all)).flat();
}

async function examineBroker(
  name: string,
  broker: Broker,
  devices: Map<string, DeviceSettings>,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  const topics = new Set([...devices.values()].flatMap(topicsOf));
  const infoTopics = new Set([...devices.values()].flatMap(infoTopicsFor));
  const heard: Heard = { last: new Map(), bridges: new Map(), refused: new Set() };
  const fault = await listen(broker, {
    filters: [...new Set([...topics, ...infoTopics])],
    forMs: devices.size > 0 ? LISTEN_MS : 0,
    signal,
    onRefused: (topic) => heard.refused.add(topic),
    onMessage(message) {
      const bridge = infoTopics.has(message.topic) ? parseBridge(message) : undefined;
      if (bridge) heard.bridges.set(message.topic, bridge);
      if (topics.has(message.topic) && textOf(message.payload) !== undefined) heard.last.set(message.topic, message);
    },
  });
  const subject = `broker ${name}`;
  if (fault) return [{ subject, status: 'fail', message: fault.problem, fix: fault.fix }];
  if (signal.aborted) return [];
  return [
    { subject, status: 'ok', message: `${brokerAddress(broker)} accepts us` },
    ...[...devices].flatMap(([id, device]) => [...examineDevice(`device ${id}`, device, heard)]),
  ];
}

function* examineDevice(subject: string, device: DeviceSettings, heard: Heard): Generator<Diagnosis> {
  const topics = topicsOf(device);
  for (const topic of topics.filter((own) => heard.refused.has(own))) {
    const fix = "allow it in the broker's access list";
    yield { subject, status: 'fail', message: `the broker refuses a subscription to ${topic}`, fix };
  }
  const messages = topics.flatMap((topic) => heard.last.get(topic) ?? []);
  const reports = messages.filter(({ topic }) => !device.availability.includes(topic));
  const payloads = reports.map(({ payload }) => jsonIn(textOf(payload))).filter(isTable);
  const bridge = infoTopicsFor(device)
    .flatMap((topic) => heard.bridges.get(topic) ?? [])
    .at(-1);
  const advice = [
    ...messages.flatMap((message) => absence(device, message) ?? []),
    ...reports.flatMap((message) => timestampAdvice(device, message) ?? []).slice(0, 1),
    ...zigbeeAdvice(device, bridge, payloads),
  ];
  for (const { message, fix } of advice) yield { subject, status: 'warn', message, fix };
}

function absence({ availability }: DeviceSettings, { topic, payload }: Message): Advice | undefined {
  if (!availability.includes(topic) || parseAvailability(payload) !== false) return undefined;
  return {
    message: `${topic} says that it is offline, so its points are bad and nothing is written to it`,
    fix: 'check its power and its network; if it is in fact there, clear that retained message',
  };
}

function timestampAdvice(
  { timestamp: path }: DeviceSettings,
  { topic, payload, arrived }: Message,
): Advice | undefined {
  const { timestamp } = parsePayload(payload, [], path);
  if (!path || !isTable(jsonIn(textOf(payload)))) return undefined;
  const key = path.join('.');
  if (timestamp === undefined) {
    // zigbee2mqtt's has advice of its own.
    if (key === 'last_seen') return undefined;
    return {
      message: `${topic} has no ${key}, so a cached value would pass for fresh`,
      fix: 'correct its timestamp key',
    };
  }
  const wall = parseTimestamp(timestamp);
  if (wall === undefined) {
    return {
      message: `${key} on ${topic} is not ${TIMESTAMP_FORMS}, so its values are stale`,
      fix: 'have the device send one of those, or remove its timestamp key',
    };
  }
  if (wall - arrived.wall <= MAX_CLOCK_LEAD_MS) return undefined;
  return {
    message: `${key} on ${topic} is ${formatDuration(wall - arrived.wall)} ahead of this machine's clock`,
    fix: 'set both clocks by NTP',
  };
}
