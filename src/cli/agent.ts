import type { AgentDetail, AgentView } from '../api/views.ts';
import { connect } from './connection.ts';
import { print, printJson, type SiteOptions, table } from './output.ts';
import { AGENT_COLUMNS, agentRow } from './status.ts';

export async function listAgents(options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const agents = await daemon.get<AgentView[]>('/agents');
  if (options.json) printJson(agents);
  else print(...table([AGENT_COLUMNS, ...agents.map((agent) => agentRow(agent, daemon.time))]));
}

export async function showAgent(id: string, options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const agent = await daemon.get<AgentDetail>(`/agents/${encodeURIComponent(id)}`);
  if (options.json) return printJson(agent);
  const { problem, last_decision: last, state, checkpoints } = agent;
  const facts = {
    problem,
    reason: last?.reason,
    candidates: last?.candidates.map(({ name, score }) => `${name} ${score}`).join(', '),
    'no model': last?.model_problem,
    state: JSON.stringify(state),
    checkpoints: checkpoints.map(({ name, time }) => `${name} (${daemon.time(time)})`).join(', '),
  };
  print(...table([AGENT_COLUMNS, agentRow(agent, daemon.time)]), '');
  print(...table(Object.entries(facts).flatMap(([label, text]) => (text ? [[`${label}:`, text]] : []))));
}

export async function useCheckpoint(
  action: 'checkpoint' | 'rollback',
  id: string,
  name: string,
  options: SiteOptions,
): Promise<void> {
  const agent = await connect(options).post<AgentDetail>(`/agents/${encodeURIComponent(id)}/${action}`, { name });
  if (options.json) printJson(agent);
  else
    print(
      action === 'checkpoint'
        ? `Saved the state of ${id} as "${name}".`
        : `${id} is back at "${name}", run ${agent.runs}.`,
    );
}
