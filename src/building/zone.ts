import { z } from 'zod';

export const zoneSchema = z
  .strictObject({
    temperature: z.string().describe('the point of its air temperature'),
    operative: z.string().optional().describe('the point of its operative temperature, which the band then applies to'),
    occupancy: z.string().optional().describe('a point that is true, or above zero, while people are in'),
    heating: z
      .string()
      .optional()
      .describe('its heating setpoint; a zone needs this, `cooling` or both, and shares neither'),
    cooling: z.string().optional().describe('its cooling setpoint'),
    comfort_c: z
      .tuple([z.number(), z.number()], 'expected the lowest and the highest comfortable temperature, such as [20, 26]')
      .refine(([low, high]) => low < high, 'the first temperature must be below the second')
      .refine(([low, high]) => low >= 0 && high <= 45, 'expected temperatures from 0 to 45, in °C')
      .default([20, 26])
      .describe('the comfort band: its lowest and its highest temperature'),
    occupied: z.string().optional().describe('the schedule in which it is in use'),
  })
  .refine(({ heating, cooling }) => heating ?? cooling, 'a zone needs a "heating" or a "cooling" setpoint, or both');

/** `occupied` names a schedule; the other strings name points. */
export type Zone = z.output<typeof zoneSchema>;

export const SENSORS = ['temperature', 'operative', 'occupancy'] as const;
export const SIDES = ['heating', 'cooling'] as const;
export type Side = (typeof SIDES)[number];

/** The way that each side moves the air. */
export const SIGN = { heating: 1, cooling: -1 } as const;

export type Setpoints = Partial<Record<Side, number>>;

export function within({ min, max }: { min: number; max: number }, value: number): number {
  return Math.min(max, Math.max(min, value));
}
