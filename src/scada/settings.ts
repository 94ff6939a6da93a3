import { z } from 'zod';
import { durationWithin } from '../core/schema.ts';
import { OPTIONAL_REQUESTS } from './inbox.ts';

const topic = z
  .string()
  .regex(/^[^$+#/\p{Cc}][^+#/\p{Cc}]*(\/[^+#/\p{Cc}]+)*$/u, 'expected a topic such as "gridwarden", with no wildcard');

const jsonSchema = z.strictObject({
  prefix: topic.default('gridwarden'),
  accept: z.array(z.enum(OPTIONAL_REQUESTS)).default([]),
});

const id = z
  .string()
  .regex(/^[^+#/\p{Cc}]{1,100}$/u, 'expected a name of up to 100 characters, with no "+", "#" or "/"');

const sparkplugSchema = z.strictObject({
  group: id.refine((group) => group !== 'STATE', 'Sparkplug keeps "STATE" for hosts'),
  node: id.optional(),
  primary_host: id.optional(),
  accept: z.array(z.enum(['halt', 'resume', 'ack'])).default([]),
  renew: z.array(z.string()).default([]),
  overlap: durationWithin('1s', '1h').prefault('2m'),
});

export const scadaSchema = z.strictObject({
  broker: z.union([z.string(), z.array(z.string()).min(1)], "expected a broker's name, or a list of them"),
  json: jsonSchema.optional(),
  sparkplug: sparkplugSchema.optional(),
  by_exception: z
    .strictObject({
      heartbeat: durationWithin('1s', '7d').prefault('15m'),
      deadband: z.record(z.string(), z.number().nonnegative()).default({}),
    })
    .optional(),
  max_backlog: z.int().min(1).default(5_000_000),
});

export const DEFAULT_JSON = jsonSchema.parse({});

export type JsonSettings = z.output<typeof jsonSchema>;
export type SparkplugSettings = z.output<typeof sparkplugSchema>;
