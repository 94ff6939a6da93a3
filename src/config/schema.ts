import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { zoneSchema } from '../building/zone.ts';
import { alarmSchema } from '../control/alarms.ts';
import type { Broker } from '../core/driver.ts';
import { messageOf } from '../core/errors.ts';
import { LANGUAGES } from '../core/events.ts';
import { LOG_LEVELS } from '../core/log.ts';
import { scheduleSchema } from '../core/schedule.ts';
import { name, named } from '../core/schema.ts';
import { tariffSchema } from '../core/tariff.ts';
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

function fileContents(dir: string): z.ZodType<string, string> {
  return z.string().transform((file, context) => {
    try {
      return readFileSync(resolve(dir, file), 'utf8');
    } catch (error) {
      context.addIssue(`cannot be read: ${messageOf(error)}`);
      return z.NEVER;
    }
  });
}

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
      url,
      mqtt_version: z.union([z.literal(5), z.literal('5'), z.literal('3.1.1')], 'expected 3.1.1 or 5').optional(),
      username: z.string().optional(),
      password_file: contents.optional(),
      ca_file: contents.optional(),
      cert_file: contents.optional(),
      key_file: contents.optional(),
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
    site: z.strictObject({
      id: name,
      timezone: z.string().refine(isTimezone, 'expected a time zone such as "Europe/Berlin"').default('UTC'),
      language: z.enum(LANGUAGES).default('en'),
    }),
    mode: z.enum(['shadow', 'live']).default('shadow'),
    data_dir: path.prefault(DEFAULT_DATA_DIR),
    history: historySchema.prefault({}),
    http: httpSchema(fileContents(dir)).optional(),
    log: z
      .strictObject({ level: z.enum(LOG_LEVELS).default('info'), format: z.enum(['text', 'json']).default('text') })
      .prefault({}),
    brokers: named(brokerSchema(dir)).default({}),
    devices: named(z.record(z.string(), z.unknown())).default({}),
    limits: z.record(z.string(), limitSchema).default({}),
    interlocks: named(interlockSchema).default({}),
    protections: named(protectionSchema).default({}),
    alarms: named(alarmSchema).default({}),
    schedules: named(scheduleSchema).default({}),
    zones: named(zoneSchema).default({}),
    networks: named(networkSchema).default({}),
    tariff: tariffSchema.optional(),
    weather: weatherSchema.optional(),
    demand: demandSchema.prefault({}),
    models: named(modelSchema(path, fileContents(dir))).default({}),
    mcp_servers: mcpServersSchema(dir, fileContents(dir)).default({}),
    agents: named(agentSchema).default({}),
    scada: scadaSchema.optional(),
  });
}

export type SiteDocument = z.output<ReturnType<typeof siteSchema>>;
