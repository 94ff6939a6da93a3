import { z } from 'zod';
import type { Broker, ProbeContext } from '../../src/core/driver.ts';
import { InvalidInput } from '../../src/core/errors.ts';
import { parseExactly } from '../../src/core/parse.ts';
import { durationWithin } from '../../src/core/schema.ts';
import { suggestion } from '../../src/core/suggest.ts';
import { listSome } from '../../src/core/text.ts';
import { scan } from './scan.ts';
import { type DeviceSettings, topicsOf } from './settings.ts';
import { topicFilter } from './topic.ts';
import { trace } from './trace.ts';

const broker = z.string().optional();
const requestSchema = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('scan'), broker, for: durationWithin('1ms', '1h') }),
  z.strictObject({
    action: z.literal('trace'),
    broker,
    /** A device's id, or else a topic filter. */
    target: z.string().default('#'),
    for: durationWithin('1ms', '7d').optional(),
  }),
]);

export type ProbeRequest = z.input<typeof requestSchema>;

export async function* probe(input: unknown, context: ProbeContext<DeviceSettings>): AsyncGenerator<object> {
  const request = parseExactly(requestSchema, input);
  const device = request.action === 'trace' ? context.devices.get(request.target) : undefined;
  const [name, broker] = chooseBroker(request.broker ?? device?.broker, context.brokers);
  const devices = new Map([...context.devices].filter(([, settings]) => settings.broker === name));
  const { profiles, signal } = context;
  if (request.action === 'scan') {
    yield await scan(broker, { name, devices, profiles, forMs: request.for, signal });
    return;
  }

  const { target } = request;
  if (device && device.broker !== name) throw new InvalidInput(`${target} is on the broker ${device.broker}`);
  const fault = topicFilter.safeParse(target).error?.issues[0]?.message;
  if (fault !== undefined) throw new InvalidInput(`"${target}" is neither a device nor a topic filter: ${fault}`);
  const scope = device
    ? { filters: topicsOf(device), devices: new Map([[target, device]]) }
    : { filters: [target], devices, note: mistypedId(target, context.devices) };
  yield* trace(broker, { ...scope, forMs: request.for, signal });
}

/** One word is a legal topic, so a mistyped id would otherwise pass for a silent device. */
function mistypedId(target: string, devices: ReadonlyMap<string, DeviceSettings>): string | undefined {
  if (devices.size === 0 || /[/+#]/.test(target)) return undefined;
  return `no MQTT device has the id "${target}", so it is taken as a topic; ${suggestion(target, devices.keys())}`;
}

function chooseBroker(wanted: string | undefined, brokers: Record<string, Broker>): [name: string, broker: Broker] {
  const all = Object.entries(brokers);
  const names = Object.keys(brokers);
  if (all.length === 0) {
    const example = 'brokers: { main: { url: "mqtt://127.0.0.1:1883" } }';
    throw new InvalidInput(`no broker is configured; give --config a site file with one, such as ${example}`);
  }
  if (wanted === undefined && all.length > 1) {
    throw new InvalidInput(`the site has several brokers; choose one with --broker: ${listSome(names, 16)}`);
  }
  const found = all.find(([name]) => name === (wanted ?? name));
  if (!found) throw new InvalidInput(`unknown broker "${wanted}"; ${suggestion(wanted ?? '', names)}`);
  return found;
}
