import { z } from 'zod';
import type { Goal } from '../../building/goals.ts';
import type { Zone } from '../../building/zone.ts';
import type { RunContext } from '../runtime/agent.ts';

/** This is a stored format: what `guide` keeps from one run to the next. */
export const guidanceSchema = z.object({});
type Guidance = z.output<typeof guidanceSchema>;

/** Every goal that this run must honour, now or in the day ahead. */
export function guide(
  _zones: readonly [string, Zone][],
  context: RunContext<unknown>,
  before: Guidance = {},
): { goals: Goal[]; guidance: Guidance } {
  return { goals: context.services.goals(), guidance: before };
}
