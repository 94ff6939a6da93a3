import { withQuery } from '../api/client.ts';
import type { AgentDetail, AgentView } from '../api/views.ts';
import { Problems, plainKey, validate, validateOrThrow } from '../config/validate.ts';
import { openYaml } from '../config/yaml-file.ts';
import type { Problem } from '../core/suggest.ts';
import { listSome, plural } from '../core/text.ts';
import { connect, loginName } from './connection.ts';
import { print, printJson, type SiteOptions, table } from './output.ts';
import { AGENT_COLUMNS, agentRow } from './status.ts';

export function agentPath(id: string): string {
  return `/agents/${encodeURIComponent(id)}`;
}

export async function runAgent(type: string, options: SiteOptions & { id?: string; settings?: string }): Promise<void> {
  const settings = options.settings === undefined ? {} : await readSettings(options.settings, type);
  const agent = await connect(options).post<AgentView>('/agents', { ...settings, type, id: options.id });
  if (options.json) printJson(agent);
  else print(`${agent.agent_id} has started, and writes as ${agent.writer}. See "agent logs ${agent.agent_id}".`);
}

/** Checked here as far as can be, since only here do faults have a file and a line. */
async function readSettings(file: string, typeName: string): Promise<object> {
  const [{ agentTypes }, { agentSchema }] = [await import('../agents/index.ts'), await import('../config/agents.ts')];
  const { type } = validateOrThrow(agentSchema, { type: typeName });
  return openYaml(file).interpret((content) => {
    const problems: Problem[] = [];
    const keys = Object.keys(content ?? {}).map(plainKey);
    const isEntry = keys.includes('config') || keys.every((key) => Object.hasOwn(agentSchema.shape, key));
    const entry = isEntry ? { type, ...(content as object) } : { type, config: content };
    const { config, type: stated = type } = validate(agentSchema, entry, [], problems) ?? {};
    const schema = agentTypes[type]?.configSchema;
    if (stated !== type) problems.push({ path: ['type'], message: `the command says "${type}"` });
    if (schema && config !== undefined) validate(schema, config, isEntry ? ['config'] : [], problems);
    if (problems.length > 0) throw new Problems(problems);
    return entry;
  });
}

export async function steerAgent(action: 'pause' | 'resume', id: string, options: SiteOptions): Promise<void> {
  const agent = await connect(options).post<AgentView>(`${agentPath(id)}/${action}`, { user: loginName() });
  if (options.json) printJson(agent);
  else print(action === 'pause' ? `${id} is paused. Its leases run out by themselves.` : `${id} is resumed.`);
}

export async function stopAgent(id: string, options: SiteOptions & { forget?: boolean }): Promise<void> {
  const path = withQuery(agentPath(id), { forget: options.forget ? 'true' : undefined });
  const agent = await connect(options).delete<AgentView>(path, { user: loginName() });
  if (options.json) printJson(agent);
  else print(`${id} is stopped${options.forget ? ' and forgotten' : ''}, and its leases have ended.`);
}

export async function listAgents(options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const agents = await daemon.get<AgentView[]>('/agents');
  if (options.json) printJson(agents);
  else print(...table([AGENT_COLUMNS, ...agents.map((agent) => agentRow(agent, daemon.time))]));
}

export async function showAgent(id: string, options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const agent = await daemon.get<AgentDetail>(agentPath(id));
  if (options.json) return printJson(agent);
  const { problem, last_decision: last, state, checkpoints } = agent;
  const facts = {
    problem,
    reason: last?.reason,
    candidates: last?.candidates.map(({ name, score }) => `${name} ${score}`).join(', '),
    'no model': last?.model_problem,
    'writes as': agent.writer,
    tools: agent.tools.join(', '),
    points: listSome(agent.points, 8),
    instances: agent.instances
      .map(
        ({ id, status, requests, last_used }) =>
          `${id} ${status} (${plural(requests, 'request')}${last_used ? `, last ${daemon.time(last_used)}` : ''})`,
      )
      .join(', '),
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
  const agent = await connect(options).post<AgentDetail>(`${agentPath(id)}/${action}`, { name });
  if (options.json) printJson(agent);
  else
    print(
      action === 'checkpoint'
        ? `Saved the state of ${id} as "${name}".`
        : `${id} is back at "${name}", run ${agent.runs}.`,
    );
}
