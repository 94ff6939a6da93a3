import { agentTypes } from '../agents/index.ts';
import type { SiteFacts } from '../agents/runtime/agent.ts';
import type { AgentEntry } from '../agents/runtime/runner.ts';
import type { PointId } from '../core/point.ts';
import type { Problem } from '../core/suggest.ts';
import { listSome } from '../core/text.ts';
import type { Limit } from '../safety/limits.ts';
import type { SiteDocument } from './schema.ts';
import { validate } from './validate.ts';

export function readAgents(document: SiteDocument, site: SiteFacts, problems: Problem[]): AgentEntry[] {
  return Object.entries(document.agents).flatMap(([id, entry]) => {
    const path = ['agents', id, 'config'];
    const type = agentTypes[entry.type];
    const config = type && validate(type.configSchema, entry.config, path, problems);
    if (!type || !config) return [];
    const faults = type.problems(config, site);
    problems.push(...faults.map((fault) => ({ ...fault, path: [...path, ...fault.path] })));
    return faults.length > 0 ? [] : { id, type: entry.type, everyMs: entry.every, agent: type.create(config, site) };
  });
}

/** An agent that may write none of its points is a mistake. One that may write only some could be meant. */
export function checkRights(
  { id, everyMs, agent }: AgentEntry,
  limits: ReadonlyMap<PointId, Limit>,
  problems: Problem[],
  warnings: Problem[],
): void {
  const path = ['agents', id];
  const barred = agent.outputs.filter((point) => !limits.get(point)?.writers.includes(`agent:${id}`));
  const brief = agent.outputs.filter((point) => (limits.get(point)?.max_hold ?? Infinity) <= everyMs);
  if (barred.length > 0) {
    const message = `it may not write ${listSome(barred)}; list "agent:${id}" among the "writers" under "limits"`;
    (barred.length === agent.outputs.length ? problems : warnings).push({ path, message });
  }
  if (brief.length > 0)
    warnings.push({
      path,
      message: `its leases on ${listSome(brief)} end between two runs, as "max_hold" is no longer than "every"`,
    });
}
