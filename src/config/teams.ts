import type { AgentEntry } from '../agents/runtime/agent.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import { type Points, unknownPoint } from './conditions.ts';

/** What an agent's `config` names beyond itself. An unknown member is only a warning, since a program may bring it. */
export function checkTeams(agents: AgentEntry[], points: Points, problems: Problem[], warnings: Problem[]): void {
  const ids = agents.map(({ id }) => id);
  for (const { id, agent, everyMs, onChange, trigger, tools } of agents) {
    const path = ['agents', id, 'config'];
    const { members = [], inputs, outputs, inputSchema } = agent;
    for (const point of new Set([...inputs, ...outputs])) {
      if (!points.has(point)) problems.push({ path, message: unknownPoint(point, points) });
    }
    for (const [index, member] of members.entries()) {
      const at = [...path, 'members', index];
      if (member === id) problems.push({ path: at, message: 'an agent cannot hand over to itself' });
      else if (tools.includes(member)) problems.push({ path: at, message: `"${member}" is one of its tools too` });
      else if (member !== '*' && !ids.includes(member))
        warnings.push({ path: at, message: `"${member}" is no agent of this file; ${suggestion(member, ids)}` });
    }
    const runsAlone = everyMs !== undefined || onChange.length > 0 || trigger === 'once';
    if (runsAlone && inputSchema?.safeParse(undefined).success === false)
      problems.push({ path, message: 'an agent that runs by itself needs a "task"' });
  }
}
