import { z } from 'zod';
import { durationWithin, name } from '../../src/core/schema.ts';

export const settingsSchema = z.strictObject({
  broker: z.string(),
  site: name.optional(),
  prefix: z
    .string()
    .regex(/^[^$+#/\p{Cc}][^+#/\p{Cc}]*(\/[^+#/\p{Cc}]+)*$/u, 'expected a topic such as "gridwarden", with no wildcard')
    .default('gridwarden'),
  max_kw: z.number('expected the most that the site can draw, in kW').positive().max(1e7),
  every: durationWithin('1s', '10m').prefault('1m'),
  timeout: durationWithin('100ms', '1m').prefault('10s'),
});
export type Settings = z.output<typeof settingsSchema>;

export function topicOf({ prefix, site }: Settings, id: string): string {
  return `${prefix}/${site ?? id}`;
}
