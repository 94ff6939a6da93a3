import { z } from 'zod';
import { MINUTE } from '../../src/core/duration.ts';
import { durationWithin, name, named } from '../../src/core/schema.ts';
import { conversion } from '../../src/core/units.ts';
import { fillTopic, PLACEHOLDER, path, topic } from './topic.ts';

/** Three of Tasmota's five-minute reports. */
const DEFAULT_MAX_AGE_MS = 15 * MINUTE;

const maxAge = durationWithin('100ms', '365d');
const word = z.union([z.string().trim().min(1), z.number()], { error: 'expected a word or a number' });
const source = z.strictObject({ topic, path: path.optional() });

const typedPoint = z.strictObject({
  ...source.shape,
  also: source.optional(),
  type: z.enum(['number', 'boolean', 'string']).default('number'),
  sum: z.boolean().optional(),
  scale: z.number().optional(),
  unit: z.string().min(1).optional(),
  device_unit: z.string().min(1).optional(),
  counter: z.boolean().optional(),
  words: z.strictObject({ true: word, false: word }).optional(),
  max_age: maxAge.optional(),
  writable: z.boolean().default(false),
  command_topic: topic.optional(),
  command_path: path.optional(),
  confirm_within: durationWithin('100ms', '15m').optional(),
});
type TypedPoint = z.output<typeof typedPoint>;

const point = typedPoint.superRefine((point, context) => {
  for (const [key, message] of problems(point)) context.addIssue({ code: 'custom', path: [key], message });
});

const typedDevice = z.strictObject({
  broker: name,
  topic: topic.optional(),
  availability: z.array(topic).max(8).default([]),
  timestamp: path.optional(),
  max_age: maxAge.default(DEFAULT_MAX_AGE_MS),
  points: named(point).refine((all) => Object.keys(all).length > 0, 'a device needs at least one point'),
});
type TypedDevice = z.output<typeof typedDevice>;

/** Where a value is found. */
export type Source = z.output<typeof source>;
export type PointSettings = TypedPoint & { max_age: number };
/** Every topic in it is filled in. */
export type DeviceSettings = Omit<TypedDevice, 'points'> & { points: Record<string, PointSettings> };

type Complain = (path: PropertyKey[], message: string) => void;

export const deviceSettings: z.ZodType<DeviceSettings> = typedDevice.transform((typed, context) => {
  const complain: Complain = (path, message) => context.addIssue({ code: 'custom', path, message });
  const settings = filledIn(typed, complain);
  const read = new Set(topicsOf(settings));
  for (const [name, { command_topic }] of Object.entries(settings.points)) {
    if (command_topic === undefined || !read.has(command_topic)) continue;
    const message = 'this topic is also read, so a command would come back as if the device had reported it';
    complain(['points', name, 'command_topic'], message);
  }
  return settings;
});

export function sourcesOf({ topic, path, also }: PointSettings): Source[] {
  return also ? [{ topic, path }, also] : [{ topic, path }];
}

/** All that a device listens to. Availability is first, so that a retained "offline" comes before retained values. */
export function topicsOf({ availability, points }: DeviceSettings): string[] {
  const sources = Object.values(points).flatMap(sourcesOf);
  return [...new Set([...availability, ...sources.map(({ topic }) => topic)])];
}

function filledIn(device: TypedDevice, complain: Complain): DeviceSettings {
  let example: string | undefined;
  let fault: string | undefined;
  function fill(template: string): string {
    if (!template.includes(PLACEHOLDER)) return template;
    example ??= template;
    const filled = fillTopic(template, device.topic ?? PLACEHOLDER);
    fault ??= topic.safeParse(filled).error?.issues[0]?.message;
    return filled;
  }
  const points = Object.entries(device.points).map(([name, point]): [string, PointSettings] => [
    name,
    {
      ...point,
      topic: fill(point.topic),
      also: point.also && { ...point.also, topic: fill(point.also.topic) },
      command_topic: point.command_topic && fill(point.command_topic),
      max_age: point.max_age ?? device.max_age,
    },
  ]);
  const availability = device.availability.map(fill);

  if (device.topic === undefined && example !== undefined) {
    complain(['topic'], `this is required: it takes the place of ${PLACEHOLDER} in "${example}"; "mqtt scan" finds it`);
  } else if (device.topic !== undefined && example === undefined) {
    complain(['topic'], `this has no effect, since none of the device's topics holds ${PLACEHOLDER}`);
  } else if (fault !== undefined) {
    complain(['topic'], fault);
  }
  return { ...device, availability, points: Object.fromEntries(points) };
}

function* problems(point: TypedPoint): Generator<[key: keyof TypedPoint, message: string]> {
  const { type, unit, device_unit, words } = point;
  if (point.scale === 0) yield ['scale', 'a scale of 0 would give every reading the same value'];
  for (const key of ['scale', 'sum', 'device_unit', 'counter'] as const) {
    if (point[key] && type !== 'number') yield [key, `${key} does not apply to a ${type}`];
  }
  if (device_unit !== undefined) {
    if (unit === undefined) yield ['device_unit', 'a device_unit needs a unit to be converted to'];
    else if (!conversion(device_unit, unit)) yield ['device_unit', `${device_unit} cannot be converted to ${unit}`];
  }
  if (words && type !== 'boolean') yield ['words', `words does not apply to a ${type}`];
  if (words && String(words.true).toLowerCase() === String(words.false).toLowerCase()) {
    yield ['words', 'true and false need different words'];
  }
  if (point.writable) {
    if (point.command_topic === undefined) yield ['writable', 'a writable point needs a command_topic'];
    for (const key of ['sum', 'counter'] as const) if (point[key]) yield [key, `a ${key} cannot be written`];
    return;
  }
  for (const key of ['command_topic', 'command_path', 'confirm_within'] as const) {
    if (point[key] !== undefined) yield [key, `${key} does not apply to a point without \`writable: true\``];
  }
}
