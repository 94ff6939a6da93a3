import { z } from 'zod';
import { jsonIn } from '../../src/core/parse.ts';
import { standardUnit } from '../../src/core/units.ts';
import { MAX_PROBE_BYTES } from './listen.ts';
import { textOf } from './payload.ts';
import type { Message } from './reader.ts';
import { MAX_TOPICS, type Sightings } from './sightings.ts';

/** Commands, and topics about a bridge or its devices that are not their readings. */
const NOT_READINGS = [
  /(^|\/)cmnd\/|\/(set|get)$/,
  /\/bridge\/(config|converters|definitions|event|extensions|groups|health|info|logging|(request|response)\/.*)$/,
  /^homeassistant\/.*\/config$|^spBv1\.0\//,
];

/** The bit of an expose's `access` that says that it is in the device's state. */
const PUBLISHED = 1;

const feature = z.object({
  type: z.string(),
  property: z.string().optional(),
  access: z.number().default(0),
  unit: z.string().max(20).optional().catch(undefined),
});

const zigbeeDevice = z.object({
  friendly_name: z.string(),
  disabled: z.literal(false).optional(),
  definition: z.object({ exposes: z.array(feature.extend({ features: z.array(feature).default([]) })) }),
});

const short = z.string().max(200);
const tasmotaConfig = z.object({
  /** The topic, the full topic's pattern, and its prefixes for commands, replies and telemetry. */
  t: short,
  ft: short,
  tp: z.tuple([short, short, short]),
  hn: short.default(''),
  mac: short.default(''),
  /** Each output's kind; 0 is none. */
  rl: z.array(z.number()).max(64).default([]),
});
const tasmotaSensors = z.object({ sn: z.record(z.string(), z.unknown()) });

/** The two halves of a Tasmota's announcement, which come in either order. */
type Tasmota = { config?: z.output<typeof tasmotaConfig>; sensors?: string };
const MAX_SENSORS_BYTES = 4096;

/** Sorts a broker's messages into sightings. A retained announcement counts as what its device would have sent. */
export class Discovery {
  readonly #sightings: Sightings;
  readonly #tasmotas = new Map<string, Tasmota>();

  constructor(sightings: Sightings) {
    this.#sightings = sightings;
  }

  take({ topic, payload }: Message): void {
    const [, base] = /^(.+)\/bridge\/devices$/s.exec(topic) ?? [];
    const [, mac, half] = /^tasmota\/discovery\/(\w{1,32})\/(config|sensors)$/.exec(topic) ?? [];
    if (base !== undefined) this.#takeZigbee(base, jsonIn(textOf(payload, MAX_PROBE_BYTES)));
    else if (mac !== undefined) this.#takeTasmota(mac, half === 'config', payload);
    else if (holdsReadings(topic)) this.#sightings.addPayload(topic, payload);
  }

  #takeZigbee(base: string, list: unknown): void {
    for (const entry of Array.isArray(list) ? list : []) {
      const device = zigbeeDevice.safeParse(entry).data;
      const topic = `${base}/${device?.friendly_name}`;
      const sighting = device && holdsReadings(topic) ? this.#sightings.at(topic) : undefined;
      if (!device || !sighting) continue;
      sighting.announced = { availability: [`${topic}/availability`, `${base}/bridge/state`], timestamp: 'last_seen' };
      // The features of a climate or a switch are keys of the state itself; a composite's are nested.
      const features = device.definition.exposes.flatMap((expose) => (expose.property ? [expose] : expose.features));
      for (const { type, property, access, unit } of features) {
        if (!property || !(access & PUBLISHED)) continue;
        const field = { isNumber: type === 'numeric', unit: unit ? standardUnit(unit) || undefined : undefined };
        this.#sightings.addField(sighting, [property], field);
      }
    }
  }

  #takeTasmota(mac: string, isConfig: boolean, payload: Buffer): void {
    if (!this.#tasmotas.has(mac) && this.#tasmotas.size >= MAX_TOPICS) {
      this.#sightings.overflowed = true;
      return;
    }
    const tasmota = this.#tasmotas.get(mac) ?? {};
    this.#tasmotas.set(mac, tasmota);
    if (isConfig) tasmota.config = tasmotaConfig.safeParse(jsonIn(textOf(payload))).data;
    else tasmota.sensors = textOf(payload, MAX_SENSORS_BYTES);
    if (!tasmota.config) return;

    const { t, ft, tp, hn, mac: address, rl } = tasmota.config;
    const tokens: Record<string, string> = { prefix: tp[2], topic: t, hostname: hn, id: address.slice(-6) };
    const tele = ft.replace(/%(prefix|topic|hostname|id)%/g, (_, token) => tokens[token] ?? '').replace(/\/?$/, '/');
    const relays = rl.flatMap((kind, index) => (kind === 0 ? [] : [`POWER${index + 1}`]));
    const state = Object.fromEntries((relays.length === 1 ? ['POWER'] : relays).map((key) => [key, null]));
    const sensors = tasmotaSensors.safeParse(jsonIn(tasmota.sensors)).data?.sn;
    for (const [suffix, json] of Object.entries({ STATE: state, SENSOR: sensors })) {
      const sighting = json && this.#sightings.at(tele + suffix);
      if (!sighting) continue;
      sighting.announced = { availability: [`${tele}LWT`] };
      this.#sightings.addJson(sighting, json);
    }
  }
}

function holdsReadings(topic: string): boolean {
  return !NOT_READINGS.some((pattern) => pattern.test(topic));
}
