import type { Bounds } from '../core/proposal.ts';
import type { Need } from './goals.ts';
import { doubt, type ZoneModel } from './learn.ts';
import type { Drive } from './thermal.ts';
import type { Side } from './zone.ts';

/** What is known of one coming step of a zone. `bounds` has the sides that the zone has, and `lapse` is a further margin. */
export type Step = Need & { drive: Drive; lapse: Record<Side, number>; bounds: Partial<Record<Side, Bounds>> };

/** The first is the step that starts now. */
export type Outlook = readonly [Step, ...Step[]];

/** How far inside the band to aim: several times a small doubt, and less of a large one, whose margin would cost much. */
export function margin(model: ZoneModel): number {
  const deviation = doubt(model);
  return (4.5 * deviation) / (1 + deviation / 0.1);
}

/** What people should feel at the least, for heating, or at the most. */
export function aim({ band: [low, high], lapse }: Step, side: Side, inside: number): number {
  const kept = Math.min(inside + lapse[side], (high - low) / 2);
  return side === 'heating' ? low + kept : high - kept;
}
