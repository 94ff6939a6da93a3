import { z } from 'zod';
import { poolSchema } from '../../core/pool-schema.ts';
import { name, named } from '../../core/schema.ts';
import { type Problem, suggestion } from '../../core/suggest.ts';
import { conditionKeys } from '../../safety/conditions.ts';
import type { SiteFacts } from '../runtime/agent.ts';
import { templateProblems } from './template.ts';

const MAX_CHARACTERS = 2000;

export const text = z.string().trim().min(1).max(MAX_CHARACTERS);

const guard = z.strictObject(conditionKeys).refine(({ point, schedule, is, above, below }) => {
  const tests = [is, above, below].filter((test) => test !== undefined).length;
  return schedule === undefined ? point !== undefined && tests === 1 : !point && (above ?? below) === undefined;
}, 'it needs a "point" with one of "is", "above" and "below", or a "schedule"');

const members = z
  .array(z.union([z.literal('*'), name]))
  .max(100)
  .describe('the agents that it may hand over to, or "*" for all');

export const routerSchema = z.strictObject({
  members: members.min(1),
  guards: named(guard).default({}).describe('by member: a condition that must hold for it to be asked'),
  task: text.optional().describe('the request of a run that is given none; `every`, `on_change` and `once` need it'),
  max_steps: z
    .int()
    .min(1)
    .max(100)
    .default(12)
    .describe("turns of a model in one run, its members' included; at the limit the run fails"),
  pool: poolSchema(16, '10s').optional().describe('lets it serve several requests at once'),
});

const talkerSchema = routerSchema.extend({
  model: z.string().optional().describe('an alias under `models`; by default the only one'),
  prompt: text.optional().describe('a template, which goes before the built-in instructions'),
  history: z.int().min(0).max(20).default(4).describe('how many earlier exchanges of a conversation the model sees'),
});

export const hostSchema = talkerSchema.extend({
  summary: text.optional().describe("the summariser's template; without it, several answers are joined as they are"),
});

export const reactSchema = talkerSchema.extend({
  members: members.default([]),
  writes: z.array(z.string().max(200)).max(1000).default([]).describe('the points that it may be told to change'),
  return_directly: z
    .array(z.string().max(200))
    .max(100)
    .default([])
    .describe('tools and members whose result ends the run, as its answer'),
});

export type TeamConfig = z.output<typeof routerSchema>;
export type TalkerConfig = z.output<typeof talkerSchema>;
export type HostConfig = z.output<typeof hostSchema>;
export type ReactConfig = z.output<typeof reactSchema>;

export function teamProblems({ members, guards }: TeamConfig, { schedules }: SiteFacts): Problem[] {
  return Object.entries(guards).flatMap(([member, { schedule }]) => {
    const path = ['guards', member];
    if (!members.includes(member) && !members.includes('*'))
      return { path, message: `"${member}" is not among the "members"; ${suggestion(member, members)}` };
    if (schedule === undefined || schedules.has(schedule)) return [];
    return { path, message: `unknown schedule "${schedule}"; ${suggestion(schedule, schedules.keys())}` };
  });
}

export function talkerProblems(config: HostConfig, site: SiteFacts): Problem[] {
  const { model } = config;
  const problems = teamProblems(config, site);
  const fault = (message: string): unknown => problems.push({ path: model === undefined ? [] : ['model'], message });
  if (site.models.size === 0) fault('it needs an entry under "models"');
  else if (model === undefined && site.models.size > 1) fault('the site has several models; name one with "model"');
  else if (model !== undefined && !site.models.has(model))
    fault(`unknown model "${model}"; ${suggestion(model, site.models.keys())}`);
  for (const key of ['prompt', 'summary'] as const)
    problems.push(...templateProblems(config[key]).map((message) => ({ path: [key], message })));
  return problems;
}
