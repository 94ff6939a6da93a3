import { z } from 'zod';
import { durationWithin, named } from '../../src/core/schema.ts';
import type { Problem } from '../../src/core/suggest.ts';
import { holdsBits, MAX_REGISTERS, spanOf, widthOf } from './points/layout.ts';
import { identityCheck, type PointSettings, pointSettings, wholeNumber } from './points/point-settings.ts';
import { oppositeName } from './points/points.ts';
import { SUNSPEC_KINDS, widestSunspecPoints } from './points/sunspec-models.ts';
import { connectionKeys, connectionProblems } from './wire/connection.ts';

export type { PointSettings } from './points/point-settings.ts';

/** At 9600 baud, a request's framing and a device's 20 ms to turn round take as long as this many registers. */
const GAP_WORTH_A_REQUEST = 20;

/** The keys that say what a device holds, whichever way it is reached. */
export const mapSettings = z.object({
  every: durationWithin('100ms', '1d').prefault('1s').describe('the period of polls'),
  max_registers: wholeNumber(1, MAX_REGISTERS).default(MAX_REGISTERS).describe('the most registers in one read'),
  max_gap: wholeNumber(0, MAX_REGISTERS)
    .default(GAP_WORTH_A_REQUEST)
    .describe('the most unwanted registers that a read may cross'),
  ct_ratio: z
    .number({ error: 'expected a number, such as 40 for a 200/5 A transformer' })
    .positive()
    .optional()
    .describe('multiplies the points with `ct: true`: 40 for a 200/5 A transformer'),
  reverse: z
    .enum(['ct', 'sign'])
    .optional()
    .describe('`ct` for CTs that are all fitted backwards; `sign` for a meter that calls exported power positive'),
  identity: named(identityCheck)
    .default({})
    .describe("registers that must show what the device is before it is read or written; `{}` turns a profile's off"),
  sunspec: z.enum(SUNSPEC_KINDS).optional().describe('finds a fixed set of points by SunSpec'),
  points: named(pointSettings).default({}).describe('its points'),
});
export type MapSettings = z.output<typeof mapSettings>;

const typedDevice = z.strictObject({ ...connectionKeys, ...mapSettings.shape });
export type DeviceSettings = z.output<typeof typedDevice>;

export const deviceSettings = typedDevice.transform(checked);

export function withPointsOf({ points }: DeviceSettings): z.ZodType<DeviceSettings> {
  return typedDevice.transform((settings, context) => checked({ ...settings, points }, context));
}

function checked(settings: DeviceSettings, context: z.RefinementCtx): DeviceSettings {
  const problems = [
    ...connectionProblems(settings).map(([key, message]): Problem => ({ path: [key], message })),
    ...pointSetProblems(settings),
    ...sizeProblems(settings),
    ...overlaps(settings),
  ];
  for (const { path, message } of problems) context.addIssue({ code: 'custom', path: [...path], message });
  return settings;
}

export type NamedDevice = [id: string, settings: DeviceSettings];

function* pointSetProblems({ points, sunspec, ct_ratio: ratio, reverse }: MapSettings): Generator<Problem> {
  const given = sunspec ? widestSunspecPoints(sunspec) : {};
  const all = Object.values({ ...given, ...points });
  if (all.length === 0) yield { path: ['points'], message: 'a device needs at least one point, a profile or sunspec' };
  if (ratio !== undefined && !all.some(({ ct }) => ct)) {
    yield { path: ['ct_ratio'], message: 'no point has `ct: true`, so it would multiply nothing' };
  }
  if (reverse && !all.some(({ directional }) => directional)) {
    yield { path: ['reverse'], message: 'no point has `directional: true`, so it would change nothing' };
  }
  for (const [name, { directional, counter }] of Object.entries(points)) {
    if (Object.hasOwn(given, name)) {
      yield { path: ['points', name], message: `sunspec already gives a point ${name}; choose another name` };
    }
    if (!directional || !counter) continue;
    const opposite = oppositeName(name);
    const other = Object.hasOwn(points, opposite) ? points[opposite] : undefined;
    if (opposite === name) {
      const message = 'a directional counter needs "import" or "export" in its name, for `reverse` to exchange';
      yield { path: ['points', name, 'directional'], message };
    } else if (other && !(other.directional && other.counter)) {
      yield { path: ['points', name, 'directional'], message: `${opposite} must then be a directional counter too` };
    }
  }
}

function* sizeProblems({ points, identity, max_registers: most }: MapSettings): Generator<Problem> {
  const size = (point: PointSettings): number => spanOf(point).end - spanOf(point).start;
  for (const [key, all] of Object.entries({ points, identity })) {
    for (const [name, point] of Object.entries(all)) {
      if (size(point) > most)
        yield {
          path: [key, name],
          message: `it takes ${size(point)} registers in one read, and max_registers is ${most}`,
        };
    }
  }
}

function* overlaps({ points }: MapSettings): Generator<Problem> {
  const writers = new Map<string, string>();
  for (const [name, point] of Object.entries(points)) {
    if (!point.writable) continue;
    const start = point.write_address ?? point.address;
    const cells = Array.from({ length: widthOf(point) }, (_, index) => `${holdsBits(point.table)} ${start + index}`);
    const other = cells.map((cell) => writers.get(cell)).find((writer) => writer !== undefined);
    for (const cell of cells) writers.set(cell, name);
    if (other === undefined) continue;
    const message = `overlaps the writable point ${other}, so a write to one would get round the other's limits`;
    yield { path: ['points', name, point.write_address === undefined ? 'address' : 'write_address'], message };
  }
}
