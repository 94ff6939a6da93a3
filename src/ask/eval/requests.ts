// Reads a file of labelled requests, with the simulated sites that they are put to.
import { z } from 'zod';
import { zoneSchema } from '../../building/zone.ts';
import { validateOrThrow } from '../../config/validate.ts';
import { openYaml } from '../../config/yaml-file.ts';

const localTime = z.iso.datetime({ local: true });

/** `[value, unit, min, max]`. A range makes a number writable, and the unit `switch` a boolean. */
const point = z.tuple([
  z.union([z.number(), z.boolean(), z.string()]),
  z.string().optional(),
  z.number().optional(),
  z.number().optional(),
]);

/** It is repeated for each name in `each`, which takes the place of `$`. A later part overrides an earlier one. */
const part = z.strictObject({
  each: z.string().default(''),
  zones: z.record(z.string(), zoneSchema).default({}),
  points: z.record(z.string(), point).default({}),
});

const siteSchema = z.strictObject({ timezone: z.string(), parts: z.array(part) });

const fileSchema = z
  .strictObject({
    now: localTime,
    periods: z.record(z.string(), z.tuple([localTime, localTime])),
    sites: z.record(z.string(), siteSchema),
    /** By site and by kind, each request with its label. */
    requests: z.record(z.string(), z.record(z.string(), z.record(z.string(), z.string()))),
  })
  .refine(
    ({ sites, requests }) => Object.keys(requests).every((site) => site in sites),
    'requests are put to a site that is not in "sites"',
  );

export type RequestFile = z.output<typeof fileSchema>;
export type SiteSketch = z.output<typeof siteSchema>;
export type Request = { site: string; kind: string; text: string; label: string };

export function readRequests(path: string): { file: RequestFile; requests: Request[] } {
  const file = openYaml(path).interpret((content) => validateOrThrow(fileSchema, content));
  const requests = Object.entries(file.requests).flatMap(([site, kinds]) =>
    Object.entries(kinds).flatMap(([kind, labels]) =>
      Object.entries(labels).map(([text, label]) => ({ site, kind, text, label })),
    ),
  );
  return { file, requests };
}

/** Every spelling of a pattern with choices, `{a,b}` or `(a|b)`, and ranges, `{01..12}`. */
export function expand(pattern: string): string[] {
  const match = /\{([^{}]*)\}|\(([^()]*)\)/.exec(pattern);
  if (!match) return [pattern];
  const [, first = '', last] = /^(\d+)\.\.(\d+)$/.exec(match[1] ?? '') ?? [];
  const choices = last
    ? Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) =>
        String(Number(first) + index).padStart(first.length, '0'),
      )
    : (match[1]?.split(',') ?? match[2]?.split('|') ?? []);
  return choices.flatMap((choice) => expand(pattern.replace(match[0], () => choice)));
}
