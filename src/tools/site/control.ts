import { z } from 'zod';
import type { Explanation } from '../../api/views.ts';
import { isoTime } from '../../core/clock.ts';
import type { AuditRecord } from '../../core/proposal.ts';
import { defineTool, siteOf } from '../tool.ts';
import { figureSchema, pointId, present, spanKeys, spanOf, value } from './measure.ts';

const MOST_CHANGES = 20;

export const holdSchema = z.object({
  point: z.string(),
  value,
  unit: z.string().nullable(),
  writer: z.string(),
  expires: z.string(),
  reason: z.string(),
});

const changeSchema = z.object({
  time: z.string(),
  point: z.string(),
  value,
  cause: z.string(),
  writer: z.string(),
  user: z.string().nullable(),
  reason: z.string(),
  outcome: z.string().describe("the write's outcome, or rejected, pending or shadow"),
});

export const controlSchema = z.object({
  figure: figureSchema,
  limit: z
    .object({
      min: z.number().nullable(),
      max: z.number().nullable(),
      max_step: z.number().nullable(),
      values: z.array(value).nullable(),
      writers: z.array(z.string()),
    })
    .nullable()
    .describe('null for a point that is never written'),
  fallback: value,
  hold: holdSchema.nullable(),
  last_change: changeSchema.nullable(),
  last_refusal: z.object({ time: z.string(), writer: z.string(), message: z.string() }).nullable(),
  owed_obstacle: z.string().nullable().describe('what keeps its fallback from being written'),
  changed_at_device: z.boolean(),
  shadow: z.boolean(),
  halted: z.boolean(),
});
export type Control = z.output<typeof controlSchema>;
export type Change = z.output<typeof changeSchema>;

export function controlOf(found: Explanation): Control {
  const { id, last_write, last_refusal: refusal } = found;
  return {
    figure: present(found),
    limit: found.limit,
    fallback: found.fallback,
    hold: found.leases.find(({ in_force }) => in_force) ?? null,
    last_change: (last_write && changesIn(last_write).find(({ point }) => point === id)) ?? null,
    last_refusal: refusal && { ...refusal, message: refusal.findings.map(({ message }) => message).join('; ') },
    owed_obstacle: found.owed?.obstacle ?? null,
    changed_at_device: found.agents_kept_off_until !== null,
    shadow: found.mode === 'shadow',
    halted: found.halted,
  };
}

function changesIn({ time, cause, writer, user, reason, verdict, mode, writes }: AuditRecord): Change[] {
  const unsent = verdict === 'rejected' || verdict === 'pending' ? verdict : mode === 'shadow' ? mode : undefined;
  return writes.map(({ point, applied, requested, outcome }) => ({
    ...{ time, point, cause, writer, user, reason },
    value: applied ?? requested,
    outcome: unsent ?? outcome,
  }));
}

const input = z.strictObject({ points: z.array(pointId).min(1).max(20).describe("the points' ids") });

export const explainPoints = defineTool({
  name: 'explain_points',
  description: 'Says why points have their values: who holds each and until when, and its last write and refusal.',
  input,
  output: z.object({ points: z.array(controlSchema) }),
  run: async ({ points }, context) => ({
    points: (await Promise.all(points.map((point) => siteOf(context).explain(point)))).map(controlOf),
  }),
});

export const readLimits = defineTool({
  name: 'read_limits',
  description: 'Gives the range, step, writers and fallback that the envelope allows for points just now.',
  input,
  output: z.object({ points: z.array(controlSchema.pick({ figure: true, limit: true, fallback: true })) }),
  run: explainPoints.run,
});

export const listChanges = defineTool({
  name: 'list_changes',
  description: `Gives the latest ${MOST_CHANGES} entries of the audit trail in a span, for some points or for all.`,
  input: z.strictObject({ points: input.shape.points.optional(), ...spanKeys }),
  output: z.object({ from: z.string(), to: z.string(), count: z.int(), changes: z.array(changeSchema) }),
  async run({ points, ...span }, context) {
    const site = siteOf(context);
    const { from, to, now } = spanOf(site, span);
    const lists = await Promise.all(
      (points ?? [undefined]).map(async (own) =>
        (await site.audit(own, now - from)).flatMap(changesIn).filter(({ point }) => point === (own ?? point)),
      ),
    );
    const changes = lists.flat().filter(({ time }) => Date.parse(time) <= to);
    changes.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
    return { from: isoTime(from), to: isoTime(to), count: changes.length, changes: changes.slice(-MOST_CHANGES) };
  },
});
