import { z } from 'zod';
import { MINUTE } from '../../src/core/duration.ts';
import { durationWithin, name, named } from '../../src/core/schema.ts';

/** Three of Tasmota's five-minute reports. */
const DEFAULT_MAX_AGE_MS = 15 * MINUTE;

const topic = z
  .string()
  .min(1, 'a topic cannot be empty')
  .max(1024, 'a topic is at most 1024 characters')
  .refine((text) => !/[+#]/.test(text), 'name one topic, with no wildcard (+ or #)')
  // A broker hangs up on these, which would take every other device with it.
  .refine((text) => !/[\p{Cc}\p{Cs}\p{NChar}]/u.test(text), 'a topic cannot hold control characters')
  .refine((text) => !text.startsWith('$share/'), 'a shared subscription would miss messages; name the topic itself');

const path = z
  .string()
  .regex(/^(?!\$\.)[^.[\]]+(\.[^.[\]]+)*$/, 'expected keys joined by dots, such as ENERGY.Power or ENERGY.Power.0')
  .transform((text) => text.split('.'));

const typedPoint = z.strictObject({
  topic,
  path: path.optional(),
  type: z.enum(['number', 'boolean', 'string']).default('number'),
  scale: z.number().optional(),
  unit: z.string().min(1).optional(),
  max_age: durationWithin('100ms', '365d').default(DEFAULT_MAX_AGE_MS),
  writable: z.boolean().default(false),
  command_topic: topic.optional(),
  command_path: path.optional(),
  confirm_within: durationWithin('100ms', '15m').optional(),
});
export type PointSettings = z.output<typeof typedPoint>;

const point = typedPoint.superRefine((point, context) => {
  for (const [key, message] of problems(point)) context.addIssue({ code: 'custom', path: [key], message });
});

const points = named(point).superRefine((all, context) => {
  if (Object.keys(all).length === 0) context.addIssue('a device needs at least one point');
  const stateTopics = new Set(Object.values(all).map(({ topic }) => topic));
  for (const [name, { command_topic }] of Object.entries(all)) {
    if (command_topic === undefined || !stateTopics.has(command_topic)) continue;
    const message = 'this topic is also read, so a command would come back as if the device had reported it';
    context.addIssue({ code: 'custom', path: [name, 'command_topic'], message });
  }
});

export const deviceSettings = z.strictObject({ broker: name, points });
export type DeviceSettings = z.output<typeof deviceSettings>;

function* problems(point: PointSettings): Generator<[key: keyof PointSettings, message: string]> {
  if (point.scale === 0) yield ['scale', 'a scale of 0 would give every reading the same value'];
  if (point.scale !== undefined && point.type !== 'number') yield ['scale', `scale does not apply to a ${point.type}`];
  if (point.writable) {
    if (point.command_topic === undefined) yield ['writable', 'a writable point needs a command_topic'];
    return;
  }
  for (const key of ['command_topic', 'command_path', 'confirm_within'] as const) {
    if (point[key] !== undefined) yield [key, `${key} does not apply to a point without \`writable: true\``];
  }
}
