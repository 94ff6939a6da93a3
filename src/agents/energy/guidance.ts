import { z } from 'zod';
import { sheddingSchema } from '../../building/demand.ts';
import type { Goal } from '../../building/goals.ts';
import { DAY } from '../../core/duration.ts';
import type { RunContext, SiteFacts } from '../runtime/agent.ts';
import { type Response, respond } from './demand.ts';

/** This is a stored format: what `guide` keeps from one run to the next. */
export const guidanceSchema = z.object({ shedding: sheddingSchema.optional() });
type Guidance = z.output<typeof guidanceSchema>;

/** Every goal that this run must honour, now or in the day ahead. */
export function guide(
  site: SiteFacts,
  context: RunContext<unknown>,
  before: Guidance = {},
): { goals: Goal[]; guidance: Guidance; demand: Pick<Response, 'summary' | 'problem'> } {
  const { services, snapshot } = context;
  const { goals, shedding, ...demand } = respond(services.demand(), site, snapshot, before.shedding);
  return { goals: [...services.goals(), ...goals], guidance: { shedding }, demand };
}

/** The zones that a note bears on, now or in the day ahead. */
export function notedZones({ services, snapshot }: RunContext<unknown>): Set<string> {
  const { wall } = snapshot.now;
  return new Set(services.goals().flatMap(({ zones = [], from, to }) => (from < wall + DAY && to > wall ? zones : [])));
}
