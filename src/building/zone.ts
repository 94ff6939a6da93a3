import { z } from 'zod';

export const zoneSchema = z
  .strictObject({
    temperature: z.string(),
    operative: z.string().optional(),
    occupancy: z.string().optional(),
    heating: z.string().optional(),
    cooling: z.string().optional(),
    comfort_c: z
      .tuple([z.number(), z.number()], 'expected the lowest and the highest comfortable temperature, such as [20, 26]')
      .refine(([low, high]) => low < high, 'the first temperature must be below the second')
      .refine(([low, high]) => low >= 0 && high <= 45, 'expected temperatures from 0 to 45, in °C')
      .default([20, 26]),
    occupied: z.string().optional(),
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
