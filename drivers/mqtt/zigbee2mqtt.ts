import { z } from 'zod';
import { jsonIn } from '../../src/core/parse.ts';
import { suggestion } from '../../src/core/suggest.ts';
import { MAX_PROBE_BYTES } from './listen.ts';
import { textOf } from './payload.ts';
import type { Message } from './reader.ts';
import type { DeviceSettings } from './settings.ts';
import { topic as topicSchema } from './topic.ts';

const INFO = '/bridge/info';
/** How deep a base topic is looked for. */
const MAX_BASE_LEVELS = 3;

const options = z.object({
  friendly_name: z.string().optional(),
  optimistic: z.boolean().optional(),
  filtered_optimistic: z.array(z.string()).optional(),
});

const infoSchema = z.object({
  config: z.object({
    advanced: z.object({ last_seen: z.string().default('disable') }),
    device_options: options.default({}),
    devices: z.record(z.string(), options).default({}),
    groups: z.record(z.string(), options).default({}),
  }),
});

/** A zigbee2mqtt, by its base topic and the settings that it publishes. */
export type Bridge = z.output<typeof infoSchema>['config'] & { base: string };

export type Advice = { message: string; fix: string };

/** Where the device's bridge would describe itself. Both a base topic and a device's name may hold slashes. */
export function infoTopicsFor(device: DeviceSettings): string[] {
  const levels = stateTopic(device).split('/').slice(0, -1).slice(0, MAX_BASE_LEVELS);
  return levels
    .map((_, last) => levels.slice(0, last + 1).join('/') + INFO)
    .filter((topic) => topicSchema.safeParse(topic).success);
}

export function parseBridge({ topic, payload }: Message): Bridge | undefined {
  const info = infoSchema.safeParse(jsonIn(textOf(payload, MAX_PROBE_BYTES))).data;
  return info && { ...info.config, base: topic.slice(0, -INFO.length) };
}

/** What in zigbee2mqtt's settings would let a value pass for more than it is. Nothing, for any other device. */
export function* zigbeeAdvice(
  device: DeviceSettings,
  bridge: Bridge | undefined,
  payloads: Record<string, unknown>[],
): Generator<Advice> {
  const topic = stateTopic(device);
  const isDated = device.timestamp?.join('.') === 'last_seen';
  const isZigbee =
    bridge || isDated || topic.startsWith('zigbee2mqtt/') || payloads.some((one) => 'linkquality' in one);
  if (!isZigbee) return;

  const lacksLastSeen = bridge?.advanced.last_seen === 'disable' || payloads.some((one) => !('last_seen' in one));
  if (lacksLastSeen) {
    yield {
      message: 'zigbee2mqtt sends no last_seen, so the cached values that it publishes at its start pass for fresh',
      fix: "set advanced.last_seen to ISO_8601 in zigbee2mqtt's configuration, and do not filter it out",
    };
  }
  if (!isDated) {
    yield {
      message: "it does not use zigbee2mqtt's last_seen, so cached values pass for fresh",
      fix: 'add "timestamp: last_seen" to the device',
    };
  }
  if (bridge) yield* bridgeAdvice(device, bridge);
  else {
    yield {
      message: `no zigbee2mqtt has a retained bridge/info above ${topic}, so its optimistic and last_seen settings are unknown`,
      fix: 'check that zigbee2mqtt runs, and that the topic starts with its base topic, as in zigbee2mqtt/valve',
    };
  }
}

function* bridgeAdvice(device: DeviceSettings, bridge: Bridge): Generator<Advice> {
  const name = stateTopic(device).slice(bridge.base.length + 1);
  const known = [...Object.values(bridge.devices), ...Object.values(bridge.groups)];
  // With zigbee2mqtt's `attribute` output, each value has a topic under the device's.
  const own = [name, name.replace(/\/[^/]*$/, '')]
    .flatMap((wanted) => known.filter(({ friendly_name }) => friendly_name === wanted))
    .at(0);
  if (!own) {
    const names = known.flatMap(({ friendly_name }) => friendly_name ?? []);
    yield { message: `zigbee2mqtt has no device "${name}"`, fix: `correct the topic; ${suggestion(name, names)}` };
  }

  const { optimistic = true, filtered_optimistic = [] } = { ...bridge.device_options, ...own };
  const isEchoed = Object.values(device.points).some(
    ({ writable, path }) => writable && !filtered_optimistic.includes(path?.[0] ?? ''),
  );
  if (optimistic && isEchoed) {
    yield {
      message: 'zigbee2mqtt echoes commands (optimistic), so a write can be confirmed that the device never applied',
      fix: `set "optimistic: false" for "${own?.friendly_name ?? name}" in zigbee2mqtt's device settings`,
    };
  }
  const state = `${bridge.base}/bridge/state`;
  if (!device.availability.includes(state)) {
    yield { message: 'it would not notice that zigbee2mqtt has stopped', fix: `add ${state} to its availability` };
  }
}

function stateTopic({ points }: DeviceSettings): string {
  return Object.values(points)[0]?.topic ?? '';
}
