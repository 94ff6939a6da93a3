import { z } from 'zod';
import { durationWithin, name, named } from '../../src/core/schema.ts';
import { conversion } from '../../src/core/units.ts';
import { fillTopic, PLACEHOLDER, path, topic } from './topic.ts';

/** Three of Tasmota's five-minute reports. */
const DEFAULT_MAX_AGE = '15m';

const maxAge = durationWithin('100ms', '365d');
const word = z.union([z.string().trim().min(1), z.number()], { error: 'expected a word or a number' });
const source = z.strictObject({
  topic: topic.describe('the state topic, with no wildcard'),
  path: path
    .optional()
    .describe(
      'JSON keys and array indexes joined by dots, such as `ENERGY.Power.0`; without it the payload is the value',
    ),
});

const typedPoint = z.strictObject({
  ...source.shape,
  also: source.optional().describe('a second place that carries the same value; the newer of the two counts'),
  type: z.enum(['number', 'boolean', 'string']).default('number').describe('what the value is'),
  sum: z
    .boolean()
    .optional()
    .describe('adds up an array, and takes a plain number as it is; one channel that is no number makes the point bad'),
  scale: z.number().optional().describe('multiplies what is read, and divides what is written'),
  unit: z.string().min(1).optional().describe('the unit that is shown, stored and judged'),
  device_unit: z
    .string()
    .min(1)
    .optional()
    .describe("the device's unit after `scale`, such as Wh or degF; readings and writes are converted"),
  counter: z
    .boolean()
    .optional()
    .describe('marks a total that only rises, so that resets and passing zeros are caught'),
  words: z
    .strictObject({ true: word.describe('such as "ON"'), false: word.describe('such as "OFF"') })
    .optional()
    .describe("the device's only words or numbers for a boolean, read in any case and written as typed"),
  max_age: maxAge.optional().describe("an older reading is stale; by default the device's"),
  writable: z
    .boolean()
    .default(false)
    .describe('it can take a write, on `command_topic`; it also needs an entry under `limits`'),
  command_topic: topic.optional().describe('where a write is published'),
  command_path: path
    .optional()
    .describe('`heating.setpoint` publishes `{"heating":{"setpoint":21}}`; without it the payload is the value'),
  confirm_within: durationWithin('100ms', '15m')
    .optional()
    .describe('how long to wait for the device to report a written value; by default 10s'),
});
type TypedPoint = z.output<typeof typedPoint>;

const point = typedPoint.superRefine((point, context) => {
  for (const [key, message] of problems(point)) context.addIssue({ code: 'custom', path: [key], message });
});

const typedDevice = z.strictObject({
  broker: name.describe('a name under `brokers`'),
  topic: topic.optional().describe("replaces `{topic}` in the device's other topics; it may hold slashes and spaces"),
  availability: z.array(topic).max(8).default([]).describe('topics that say whether the device is online'),
  timestamp: path.optional().describe('the path, in each JSON payload, of when the device last spoke'),
  max_age: maxAge.prefault(DEFAULT_MAX_AGE).describe('the default for its points'),
  points: named(point)
    .refine((all) => Object.keys(all).length > 0, 'a device needs at least one point')
    .describe('its points'),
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
