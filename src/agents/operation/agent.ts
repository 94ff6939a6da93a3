import { z } from 'zod';
import { rounded } from '../../core/arithmetic.ts';
import { MINUTE } from '../../core/duration.ts';
import { listSome } from '../../core/text.ts';
import { STATUSES } from '../../grid/equipment/condition.ts';
import type { Agent, AgentType, RunContext, RunResult } from '../runtime/agent.ts';
import { Ties } from '../runtime/ties.ts';
import { assess, type Health, healthSchema, PARTS } from './assess.ts';
import { type Config, configSchema, type Equipment, equipmentOf } from './config.ts';

/** By `<equipment>:<part>`, the last that was known. So a sensor that dies ends no alarm. */
const stateSchema = z.record(z.string(), healthSchema);
type State = z.output<typeof stateSchema>;

export const operationAgent: AgentType<Config> = {
  description: 'Tracks the health of transformers and breakers, raises alarms, and ranks them for maintenance',
  capabilities: ['equipment_health'],
  configSchema,

  problems(config, site) {
    const ties = new Ties(site);
    equipmentOf(config, ties);
    return ties.problems;
  },

  create(config, site): Agent<State> {
    const equipment = equipmentOf(config, new Ties(site));
    return {
      inputs: [...new Set(equipment.flatMap(({ ties }) => ties.map(({ point }) => point)))],
      outputs: [],
      everyMs: MINUTE,
      stateSchema,
      run: async (context) => run(equipment, context),
      // The status is in the name, so that a worse one needs an acknowledgement of its own.
      alarms: (state) =>
        Object.entries(state)
          .filter(([, { status }]) => status !== 'normal')
          .map(([key, { status, evidence }]) => [`${key}:${status}`, evidence]),
    };
  },
};

type Grade = Pick<Health, 'status' | 'margin'>;

function worstFirst(a: Grade, b: Grade): number {
  return STATUSES.indexOf(b.status) - STATUSES.indexOf(a.status) || a.margin - b.margin;
}

function run(equipment: Equipment[], { snapshot, state: before = {} }: RunContext<State>): RunResult<State> {
  const state: State = {};
  const unknown: string[] = [];
  const ranking = equipment
    .flatMap((item) => {
      const { name } = item;
      const assessed = assess(item, snapshot, before[`${name}:heat`]);
      const parts = PARTS.flatMap((part) => {
        const [key, found] = [`${name}:${part}`, assessed[part]];
        if (typeof found === 'string') unknown.push(`${name}: ${found}`);
        const health = typeof found === 'string' ? before[key] : found;
        if (!health) return [];
        state[key] = health;
        return typeof found === 'string' ? { ...health, evidence: `${health.evidence} (last known)` } : health;
      }).sort(worstFirst);
      const [worst] = parts;
      if (!worst) return [];
      const aged = state[`${name}:heat`]?.thermal?.aged_hours;
      const evidence = parts.map((part) => part.evidence);
      return {
        name,
        status: worst.status,
        margin: rounded(worst.margin, 2),
        aged_hours: aged && rounded(aged),
        evidence,
      };
    })
    .sort(worstFirst);

  const due = ranking.filter(({ status }) => status !== 'normal');
  const calm = unknown.length > 0 ? 'not known' : 'all normal';
  const choice = due.length > 0 ? `maintain ${listSome(due.map(({ name }) => name))}` : calm;
  const lines = ranking.map(({ name, status, evidence }) => `${name} (${status}): ${evidence.join(', ')}`);
  const reason = [...lines.slice(0, 5), ...unknown.slice(0, 5)].join('; ');
  const candidates = ranking.map(({ name, margin }) => ({ name, score: margin }));
  return {
    state,
    decision: { choice, by: 'score', reason, candidates },
    problem: unknown.length > 0 ? listSome(unknown) : undefined,
    answer: `${choice}: ${reason}`,
    result: { ranking, unknown },
  };
}
