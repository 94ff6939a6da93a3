import { z } from 'zod';
import { durationWithin, name, topicPrefix } from '../../src/core/schema.ts';

export const settingsSchema = z.strictObject({
  broker: z.string().describe('a name under `brokers`'),
  site: name.optional().describe("the other site's `site.id`; by default this device's id"),
  prefix: topicPrefix.describe("that site's `scada.json.prefix`"),
  max_kw: z
    .number('expected the most that the site can draw, in kW')
    .positive()
    .max(1e7)
    .describe(
      "the most that the site can draw; a `cap` of this value is no cap, so make it the limit's `max` and `fallback`",
    ),
  every: durationWithin('1s', '10m').prefault('1m').describe('the period of polls'),
  timeout: durationWithin('100ms', '1m').prefault('10s').describe('the wait for a reply'),
});
export type Settings = z.output<typeof settingsSchema>;

export function topicOf({ prefix, site }: Settings, id: string): string {
  return `${prefix}/${site ?? id}`;
}
