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

export const scadaSchema = z.strictObject({
  broker: z.union([z.string(), z.array(z.string()).min(1)], "expected a broker's name, or a list of them"),
  json: jsonSchema.prefault({}),
  by_exception: z
    .strictObject({
      heartbeat: durationWithin('1s', '7d').prefault('15m'),
      deadband: z.record(z.string(), z.number().nonnegative()).default({}),
    })
    .optional(),
  max_backlog: z.int().min(1).default(5_000_000),
});

export type JsonSettings = z.output<typeof jsonSchema>;
