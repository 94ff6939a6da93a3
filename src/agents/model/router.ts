// Picks one member with no model: by type, capabilities and tags, and then by the words of the request.
import { Failure } from '../../core/errors.ts';
import type { AgentCard } from '../runtime/agent.ts';
import { bestAgents } from '../runtime/team.ts';
import type { TeamConfig } from './config.ts';
import type { Errand, Reply } from './errand.ts';
import { barrier, handOver } from './hand-over.ts';

export async function route(errand: Errand, config: TeamConfig): Promise<Reply> {
  const { context, need, say } = errand;
  const all = context.team.list();
  if (all.length === 0) throw new Failure(say.alone);
  const best = bestAgents(all, need);
  const barriers = best.map(({ id }) => barrier(errand, config, id));
  const open = best.filter((_, at) => barriers[at] === undefined);
  const [chosen, rival] = open;
  if (best.length === 0) return { answer: say.noMatch(listed(all)), runs: [], agents: all };
  if (!chosen) return { answer: barriers.join('; '), runs: [] };
  if (rival) return { answer: say.tied(listed(open)), runs: [], agents: open };
  const run = await handOver(errand, config, chosen.id);
  if (run.status === 'failed') throw new Failure(run.answer);
  return { answer: run.answer, runs: [run] };
}

function listed(cards: AgentCard[]): string {
  return cards.map(({ id, description }) => (description ? `${id} (${description})` : id)).join(', ');
}
