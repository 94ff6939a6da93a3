import { z } from 'zod';

/** Stands for the device's `topic` in its other topics. */
export const PLACEHOLDER = '{topic}';

/** Mosquitto's limit. */
const MAX_LEVELS = 200;

/** A broker hangs up on a client that breaks these rules, which would take every other device with it. */
const topicText = z
  .string()
  .min(1, 'a topic cannot be empty')
  .max(1024, 'a topic is at most 1024 characters')
  .refine((text) => text.split('/').length <= MAX_LEVELS, `a topic has at most ${MAX_LEVELS} levels`)
  .refine((text) => !/[\p{Cc}\p{Cs}\p{NChar}]/u.test(text), 'a topic cannot hold control characters')
  .refine((text) => !text.startsWith('$share/'), 'a shared subscription would miss messages; name the topic itself');

export const topic = topicText.refine((text) => !/[+#]/.test(text), 'name one topic, with no wildcard (+ or #)');

export const topicFilter = topicText.refine(
  (text) => /^((\+|[^+#/]*)\/)*([+#]|[^+#/]*)$/.test(text),
  'a wildcard stands for a whole level, and # only for the last, as in tele/+/SENSOR or tele/#',
);

export const path = z
  .string()
  .regex(/^(?!\$\.)[^.[\]]+(\.[^.[\]]+)*$/, 'expected keys joined by dots, such as ENERGY.Power or ENERGY.Power.0')
  .transform((text) => text.split('.'));

export function fillTopic(template: string, deviceTopic: string): string {
  return template.split(PLACEHOLDER).join(deviceTopic);
}

/** The device's `topic` that makes this topic of the template, if any does. */
export function matchTopic(template: string, found: string): string | undefined {
  const [before = '', after = ''] = template.split(PLACEHOLDER);
  const middle = found.slice(before.length, found.length - after.length);
  return middle !== '' && template.includes(PLACEHOLDER) && fillTopic(template, middle) === found ? middle : undefined;
}
