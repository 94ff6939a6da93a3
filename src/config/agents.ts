import picomatch from 'picomatch';
import { z } from 'zod';
import { agentTypes } from '../agents/index.ts';
import type { AgentEntry, AgentType, SiteFacts } from '../agents/runtime/agent.ts';
import type { Guest } from '../agents/runtime/guests.ts';
import { MINUTE } from '../core/duration.ts';
import type { Point, PointId } from '../core/point.ts';
import { durationWithin, name } from '../core/schema.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import { listSome } from '../core/text.ts';
import type { Limit } from '../safety/limits.ts';
import { builtInTools } from '../tools/index.ts';
import { checkTeams } from './teams.ts';
import { Problems, validate, validateOrThrow } from './validate.ts';

const globs = z.array(z.string().min(1).max(200)).max(1000).default([]);
const words = z.array(name).max(100).default([]);

/** What any agent's entry may say, whatever its type. */
const agentSettingsSchema = z.strictObject({
  every: durationWithin('1s', '1d')
    .optional()
    .describe("runs on this period; 15m, or its type's, where nothing else says when"),
  on_change: globs.describe(
    'points, devices or globs; runs when one changes, or stops or starts being good, at most once a second',
  ),
  trigger: z.enum(['once', 'manual']).optional().describe('runs once, or only by hand'),
  deadline: durationWithin('10ms', '1h')
    .optional()
    .describe(
      "for each run, `init` and `resume`, in real time; by default its type's, or 1m plus twice its model's `timeout`",
    ),
  tools: z.array(z.string().max(200)).max(100).default([]).describe('the tools that it may call'),
  reads: globs.describe(
    'points, devices or globs that it may read, besides those that its config names or that it may write',
  ),
  description: z
    .string()
    .max(1000)
    .optional()
    .describe("what it says of itself, to people and to other agents; by default its type's"),
  capabilities: words.describe('what it can do, besides what its type can; teams and routers go by it'),
  tags: words.describe('further words to find it by'),
});

export const agentSchema = z.strictObject({
  type: z.enum(Object.keys(agentTypes)).describe('what kind of agent it is'),
  ...agentSettingsSchema.shape,
  config: z.unknown().default({}).describe('the settings of its type'),
});

type Settings = z.output<typeof agentSchema>;

/** What an entry is checked against. */
type AgentSite = { facts: SiteFacts; points: ReadonlyMap<PointId, Point>; limits: ReadonlyMap<PointId, Limit> };

export function readAgents(agents: Record<string, Settings>, site: AgentSite, problems: Problem[]): AgentEntry[] {
  return Object.entries(agents).flatMap(([id, settings]) => {
    const faults: Problem[] = [];
    const entry = readAgent(`agent:${id}`, settings, agentTypes[settings.type], site, faults);
    problems.push(...faults.map((fault) => ({ ...fault, path: ['agents', id, ...fault.path] })));
    return entry ?? [];
  });
}

/** An agent from the API or from a program. It throws `Problems`. */
export function readGuest({ id, settings, type }: Guest, site: AgentSite): AgentEntry {
  const checked = type
    ? { ...validateOrThrow(agentSettingsSchema, settings), type: 'program', config: {} }
    : validateOrThrow(agentSchema, settings);
  const problems: Problem[] = [];
  const entry = readAgent(`api:${id}`, checked, type ?? agentTypes[checked.type], site, problems);
  if (entry) checkWriter(entry, site.limits, [], problems, []);
  if (!entry || problems.length > 0) throw new Problems(problems);
  checkTeams([entry], site.points, problems, []);
  // Its paths start with "agents" and its id, as in a site file.
  if (problems.length > 0) throw new Problems(problems.map((fault) => ({ ...fault, path: fault.path.slice(2) })));
  return entry;
}

function readAgent(
  writer: string,
  settings: Settings,
  type: AgentType | undefined,
  { facts, points, limits }: AgentSite,
  problems: Problem[],
): AgentEntry | undefined {
  const matching = (key: 'on_change' | 'reads'): PointId[] =>
    settings[key].flatMap((glob, index) => {
      const isMatch = picomatch(glob);
      const found = [...points.values()].filter(({ id, device }) => id === glob || device === glob || isMatch(id));
      if (found.length === 0 && glob !== '*')
        problems.push({
          path: [key, index],
          message: `no point matches "${glob}"; ${suggestion(glob, points.keys())}`,
        });
      return found.map(({ id }) => id);
    });
  const [onChange, reads] = [matching('on_change'), matching('reads')];
  const isDriven = settings.every !== undefined || settings.on_change.length > 0;
  if (settings.trigger && isDriven) {
    problems.push({ path: ['trigger'], message: `"${settings.trigger}" goes with neither "every" nor "on_change"` });
  }
  const config = type && validate(type.configSchema, settings.config, ['config'], problems);
  if (!type || !config) return undefined;
  problems.push(...type.problems(config, facts).map((fault) => ({ ...fault, path: ['config', ...fault.path] })));
  if (problems.length > 0) return undefined;

  const agent = type.create(config, facts);
  const trigger = isDriven ? undefined : (settings.trigger ?? agent.trigger);
  const writable = [...limits].flatMap(([point, { writers }]) => (writers.includes(writer) ? point : []));
  return {
    id: writer.slice(writer.indexOf(':') + 1),
    type: settings.type,
    version: type.version,
    writer,
    description: settings.description ?? type.description ?? '',
    capabilities: [...new Set([...(type.capabilities ?? []), ...settings.capabilities])],
    tags: settings.tags,
    everyMs: trigger ? undefined : (settings.every ?? agent.everyMs ?? (isDriven ? undefined : 15 * MINUTE)),
    onChange: trigger || onChange.length > 0 ? onChange : (agent.onChange ?? []),
    trigger,
    deadlineMs: settings.deadline ?? agent.deadlineMs,
    tools: [...new Set([...(agent.tools ?? []), ...settings.tools])],
    readable: [...new Set([...agent.inputs, ...agent.outputs, ...onChange, ...reads, ...writable])],
    agent,
  };
}

export function checkRights(
  entry: AgentEntry,
  { limits, remoteTools }: Pick<AgentSite, 'limits'> & { remoteTools: string[] },
  problems: Problem[],
  warnings: Problem[],
): void {
  const path = ['agents', entry.id];
  checkWriter(entry, limits, path, problems, warnings);
  // Only a warning, since a program that starts the daemon may bring tools of its own.
  const known = [...builtInTools.map((tool) => tool.name), ...remoteTools];
  for (const tool of entry.tools.filter((granted) => !known.includes(granted))) {
    warnings.push({
      path: [...path, 'tools'],
      message: `"${tool}" is no built-in tool, nor one under "mcp_servers"; ${suggestion(tool, known)}`,
    });
  }
}

/** An agent that may write none of its points is a mistake. One that may write only some could be meant. */
function checkWriter(
  { writer, everyMs = 0, agent }: AgentEntry,
  limits: ReadonlyMap<PointId, Limit>,
  path: Problem['path'],
  problems: Problem[],
  warnings: Problem[],
): void {
  const barred = agent.outputs.filter((point) => !limits.get(point)?.writers.includes(writer));
  const brief = agent.outputs.filter((point) => (limits.get(point)?.max_hold ?? Infinity) <= everyMs);
  if (barred.length > 0) {
    const message = `it may not write ${listSome(barred)}; list "${writer}" among the "writers" under "limits"`;
    (barred.length === agent.outputs.length ? problems : warnings).push({ path, message });
  }
  if (brief.length > 0)
    warnings.push({
      path,
      message: `its leases on ${listSome(brief)} end between two runs, as "max_hold" is no longer than "every"`,
    });
}
