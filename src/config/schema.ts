import { resolve } from 'node:path';
import { z } from 'zod';
import { zoneSchema } from '../building/zone.ts';
import { alarmSchema } from '../control/alarms.ts';
import type { Broker } from '../core/driver.ts';
import { LANGUAGES } from '../core/events.ts';
import { LOG_LEVELS } from '../core/log.ts';
import { scheduleSchema } from '../core/schedule.ts';
import { name, named } from '../core/schema.ts';
import { tariffSchema } from '../core/tariff.ts';
import { fileContents } from '../host/file-contents.ts';
import { interlockSchema, limitSchema, protectionSchema } from '../safety/limits.ts';
import { scadaSchema } from '../scada/settings.ts';
import { agentSchema } from './agents.ts';
import { demandSchema } from './demand.ts';
import { historySchema } from './history.ts';
import { httpSchema } from './http.ts';
import { DEFAULT_DATA_DIR, isTimezone } from './location.ts';
import { mcpServersSchema } from './mcp.ts';
import { modelSchema } from './models.ts';
import { networkSchema } from './networks.ts';
import { weatherSchema } from './weather.ts';

function brokerSchema(dir: string): z.ZodType<Broker> {
  const contents = fileContents(dir);
  const url = z
    .url({
      protocol: /^mqtts?$/,
      hostname: /./,
      error: 'expected a URL such as "mqtt://127.0.0.1:1883" or "mqtts://host"',
      abort: true,
    })
    .refine((text) => !new URL(text).password, 'keep the password out of the URL; name a "password_file" instead');
  return z
    .strictObject({
      url: url.describe('`mqtt://host:port`, or `mqtts://host:port` for TLS'),
      mqtt_version: z
        .union([z.literal(5), z.literal('5'), z.literal('3.1.1')], 'expected 3.1.1 or 5')
        .optional()
        .describe('3.1.1 unless given'),
      username: z.string().optional().describe('the login'),
      password_file: contents.optional().describe('a file that holds the password'),
      ca_file: contents.optional().describe("a private CA's certificate, as PEM, in place of the public ones"),
      cert_file: contents.optional().describe('a client certificate, as PEM'),
      key_file: contents.optional().describe('its key, as PEM with no passphrase'),
    })
    .refine((broker) => broker.password_file === undefined || broker.username, 'a "password_file" needs a "username"')
    .refine((broker) => !broker.cert_file === !broker.key_file, '"cert_file" and "key_file" go together')
    .refine(
      (broker) => !(broker.ca_file ?? broker.cert_file) || /^mqtts:/i.test(broker.url),
      'certificates need an mqtts:// URL',
    )
    .transform(({ url, mqtt_version, username, password_file, ca_file, cert_file, key_file }) => ({
      url,
      isMqtt5: Number(mqtt_version) === 5,
      username,
      password: password_file?.replace(/\r?\n$/, ''),
      ca: ca_file,
      cert: cert_file,
      key: key_file,
    }));
}

/** The site file. A device's keys belong to its driver, and an agent's `config` to its type. Paths start at `dir`. */
export function siteSchema(dir: string) {
  const path = z
    .string()
    .min(1)
    .transform((text) => resolve(dir, text));
  return z.strictObject({
    site: z
      .strictObject({
        id: name.describe("the site's name, also in MQTT topics"),
        timezone: z
          .string()
          .refine(isTimezone, 'expected a time zone such as "Europe/Berlin"')
          .default('UTC')
          .describe('such as Europe/Berlin; for schedules, and for times on a terminal'),
        language: z.enum(LANGUAGES).default('en').describe("of agents' events and answers"),
      })
      .describe('what the site is called, and where it is'),
    mode: z
      .enum(['shadow', 'live'])
      .default('shadow')
      .describe('`shadow` judges and records, and writes nothing; `live` lets writes reach devices'),
    data_dir: path.prefault(DEFAULT_DATA_DIR).describe('the folder for the database and the control socket'),
    history: historySchema.prefault({}).describe('how much is kept'),
    http: httpSchema(fileContents(dir))
      .optional()
      .describe('a TCP port, which serves /health and /metrics; without it there is none'),
    log: z
      .strictObject({
        level: z.enum(LOG_LEVELS).default('info').describe('$GRIDWARDEN_LOG overrides it'),
        format: z.enum(['text', 'json']).default('text').describe('readable lines, or one JSON object on each'),
      })
      .prefault({})
      .describe('what goes to standard error'),
    brokers: named(brokerSchema(dir)).default({}).describe('MQTT brokers, for devices and SCADA'),
    devices: named(z.record(z.string(), z.unknown()))
      .default({})
      .describe("meters, thermostats and the like; the keys are those of each one's `driver`"),
    limits: z
      .record(z.string(), limitSchema)
      .default({})
      .describe("what may be written, by a point's id or a glob over writable points"),
    interlocks: named(interlockSchema).default({}).describe('rules between points, which hold for every writer'),
    protections: named(protectionSchema)
      .default({})
      .describe('setpoints that are held above every writer while a reading is past a threshold'),
    alarms: named(alarmSchema)
      .default({})
      .describe('conditions that are logged, and listed until they have ended and been acknowledged'),
    schedules: named(scheduleSchema).default({}).describe("opening hours, in the site's zone"),
    zones: named(zoneSchema)
      .default({})
      .describe('rooms whose temperature an `energy` agent controls; all temperatures are in °C'),
    networks: named(networkSchema).default({}).describe('MATPOWER cases, tied to points'),
    tariff: tariffSchema.optional().describe('prices, in any one currency'),
    weather: weatherSchema.optional().describe('sources of outdoor weather'),
    demand: demandSchema.prefault({}).describe('how the site meets caps and events'),
    models: named(modelSchema(path, fileContents(dir)))
      .default({})
      .describe("language models, by alias: a `file`, or a server's `url`"),
    mcp_servers: mcpServersSchema(dir, fileContents(dir))
      .default({})
      .describe('other MCP servers, whose tools agents may be granted'),
    agents: named(agentSchema).default({}).describe('agents, which write as `agent:<id>`'),
    scada: scadaSchema.optional().describe('telemetry and commands over MQTT, as plain JSON, Sparkplug B or both'),
  });
}

export type SiteDocument = z.output<ReturnType<typeof siteSchema>>;
