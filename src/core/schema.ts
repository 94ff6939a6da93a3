import { z } from 'zod';
import { DURATION_HINT, parseDuration } from './duration.ts';

/** A typed duration, as milliseconds. */
export const duration = z.string({ error: `expected ${DURATION_HINT}` }).transform((text, context) => {
  const ms = parseDuration(text);
  if (ms === undefined) context.addIssue(`expected ${DURATION_HINT}, not ${JSON.stringify(text)}`);
  return ms ?? z.NEVER;
});

/** A duration within bounds, which are typed like the duration itself. JSON Schema can only note them. */
export function durationWithin(least: string, most: string): z.ZodType<number, string> {
  const [min = 0, max = 0] = [least, most].map(parseDuration);
  return duration
    .refine((ms) => ms >= min && ms <= max, `must be from ${least} to ${most}`)
    .register(z.globalRegistry, { $comment: `${least} to ${most}` });
}

/** Names end up in point ids, MQTT topics and metric labels, so they hold nothing that means something there. */
export const name = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u,
    'a name is up to 64 letters, digits, "_" and "-", and starts with neither',
  );

/** A table whose keys are names. */
export function named<Entry extends z.ZodType>(entry: Entry): z.ZodRecord<typeof name, Entry> {
  return z.record(name, entry);
}

/** `host:port`, with an IPv6 host in brackets. */
export const endpoint = z.string({ error: 'expected "host:port"' }).transform((text, context) => {
  const [, bracketed, plain, port] = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d{1,5})$/i.exec(text.trim()) ?? [];
  const host = bracketed ?? plain;
  if (host !== undefined && Number(port) <= 65_535) return { host, port: Number(port) };
  context.addIssue(`expected "host:port", such as "127.0.0.1:502", not ${JSON.stringify(text)}`);
  return z.NEVER;
});
export type Endpoint = z.output<typeof endpoint>;

/** What a site's plain JSON topics start with. */
export const topicPrefix = z
  .string()
  .regex(/^[^$+#/\p{Cc}][^+#/\p{Cc}]*(\/[^+#/\p{Cc}]+)*$/u, 'expected a topic such as "gridwarden", with no wildcard')
  .default('gridwarden');

export function httpUrl(example: string): z.ZodType<string, string> {
  return z
    .url({ protocol: /^https?$/, hostname: /./, error: `expected a URL such as "${example}"`, abort: true })
    .refine((text) => !new URL(text).username && !new URL(text).password, 'keep secrets out of the URL; name a file');
}

/** `contents` reads the file that a key names. */
export function bearerToken(contents: z.ZodType<string, string>): z.ZodType<string, string> {
  return contents
    .transform((text) => text.trim())
    .refine((text) => /^[!-~]{1,4096}$/.test(text), 'expected one line of ASCII characters with no space');
}
