import { z } from 'zod';
import { durationWithin, topicPrefix } from '../core/schema.ts';
import { OPTIONAL_REQUESTS } from './inbox.ts';

const jsonSchema = z.strictObject({
  prefix: topicPrefix.describe('topics are under `<prefix>/<site id>/`'),
  accept: z
    .array(z.enum(OPTIONAL_REQUESTS))
    .default([])
    .describe('the requests that are taken besides `command` and `release`'),
});

const id = z
  .string()
  .regex(/^[^+#/\p{Cc}]{1,100}$/u, 'expected a name of up to 100 characters, with no "+", "#" or "/"');

const sparkplugSchema = z.strictObject({
  group: id.refine((group) => group !== 'STATE', 'Sparkplug keeps "STATE" for hosts').describe('the group id'),
  node: id.optional().describe("the edge node id; by default the site's"),
  primary_host: id.optional().describe('the id of the host whose STATE the node follows'),
  accept: z
    .array(z.enum(['halt', 'resume', 'ack']))
    .default([])
    .describe('the commands that are taken besides writes and releases'),
  renew: z
    .array(z.string())
    .default([])
    .describe('setpoints, or globs, whose leases renew while the primary host is online'),
  overlap: durationWithin('1s', '1h')
    .prefault('2m')
    .describe("how much is sent again after a break; make it over 1.5 times the host's keepalive"),
});

export const scadaSchema = z.strictObject({
  broker: z
    .union([z.string(), z.array(z.string()).min(1)], "expected a broker's name, or a list of them")
    .describe('a name under `brokers`, or a list of them to fail over between'),
  json: jsonSchema.optional().describe('plain JSON; it is on by itself where there is no `sparkplug`'),
  sparkplug: sparkplugSchema.optional().describe('Sparkplug B'),
  by_exception: z
    .strictObject({
      heartbeat: durationWithin('1s', '7d')
        .prefault('15m')
        .describe('an unchanged value is sent again after this long'),
      deadband: z
        .record(z.string(), z.number().nonnegative())
        .default({})
        .describe('by point or glob: the least change that is sent'),
    })
    .optional()
    .describe('sends only what has changed; without it, every poll is sent'),
  max_backlog: z.int().min(1).default(5_000_000).describe('the most messages that wait for the broker'),
});

export const DEFAULT_JSON = jsonSchema.parse({});

export type JsonSettings = z.output<typeof jsonSchema>;
export type SparkplugSettings = z.output<typeof sparkplugSchema>;
