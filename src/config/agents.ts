import { agentTypes } from '../agents/index.ts';
import type { SiteFacts } from '../agents/runtime/agent.ts';
import type { AgentEntry } from '../agents/runtime/runner.ts';
import { formatDuration } from '../core/duration.ts';
import type { PointId } from '../core/point.ts';
import type { Problem } from '../core/suggest.ts';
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

/** What would keep an agent from doing its job. Taking its rights away is a fair way to stop it, so these only warn. */
export function agentWarnings({ id, everyMs, agent }: AgentEntry, limits: ReadonlyMap<PointId, Limit>): Problem[] {
  const path = ['agents', id];
  return agent.outputs.flatMap((point) => {
    const limit = limits.get(point);
    if (!limit?.writers.includes(`agent:${id}`)) {
      return {
        path,
        message: `it may not write ${point}; list "agent:${id}" among that point's "writers" under "limits"`,
      };
    }
    if (limit.max_hold === undefined || limit.max_hold > everyMs) return [];
    return {
      path,
      message: `its lease on ${point} ends between two runs, as "max_hold" is ${formatDuration(limit.max_hold)}`,
    };
  });
}
