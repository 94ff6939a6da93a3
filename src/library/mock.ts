import { deepStrictEqual } from 'node:assert';
import picomatch from 'picomatch';
import type { z } from 'zod';
import { requestSchema } from '../agents/runtime/program.ts';
import { type Recollection, recollection } from '../agents/runtime/recollection.ts';
import type { AgentStore } from '../core/agent-store.ts';
import { isoTime } from '../core/clock.ts';
import { Failure } from '../core/errors.ts';
import { parseExactly } from '../core/parse.ts';
import type { Value } from '../core/point.ts';
import type { Agent } from './definitions.ts';
import { type Ask, ownTools, perform } from './perform.ts';

/** A stand-in for the daemon, for an agent's unit tests. It knows no limits, and runs no hook. */
export type MockContext<State, Input, Result> = {
  /** Null makes a point bad. So is one that the agent names and that was never set. */
  set(measurements: Record<string, Value | null>): void;
  /** It rejects where the run fails, and then keeps neither its state nor its commands. */
  run(input?: Input): Promise<Result>;
  /** Throws unless the last run proposed exactly these, in this order. With none, it must have proposed nothing. */
  expectCommands(...proposals: Record<string, Value>[]): void;
  state: State;
  now: Date;
  /** Stand-ins for the daemon's tools, by name. */
  tools: Record<string, (input: unknown) => unknown>;
  /** Why `propose` is to say that a point would be refused. */
  refusals: Record<string, string>;
  /** Log lines and events, as `level: text` and `type: text`. */
  logs: string[];
};

export function mockContext<State extends object, Input extends z.ZodType, Result>(
  agent: Agent<State, Input, Result>,
): MockContext<State, z.input<Input>, Result> {
  const granted = [agent.reads, agent.on_change, agent.writes].flatMap((points) => points ?? []);
  const isGranted = (point: string): boolean =>
    granted.some((glob) => point.startsWith(`${glob}.`) || picomatch.isMatch(point, glob));
  const values: Record<string, Value | null> = Object.fromEntries(granted.map((point) => [point, null]));
  const { signal } = new AbortController();
  let [commands, staged]: [object[], object[]] = [[], []];
  let memory: Promise<Recollection> | undefined;

  const ask: Ask = async (sent) => {
    const request = parseExactly(requestSchema, asJson(sent));
    if (request.method === 'log') mock.logs.push(`${request.level}: ${request.message}`);
    if (request.method === 'emit') mock.logs.push(`${request.type}: ${request.content}`);
    if (request.method === 'call') return asJson(await call(request.tool, request.input ?? {}));
    if (request.method === 'propose') {
      staged.push(Object.fromEntries(request.writes.map(({ point, value }) => [point, value])));
      const refused = request.writes.filter(({ point }) => Object.hasOwn(mock.refusals, point));
      return refused.map(({ point }) => ({ rule: 'mock', point, message: mock.refusals[point] }));
    }
    if (request.method !== 'remember' && request.method !== 'recall') return undefined;
    memory ??= openMemory(() => mock.now.getTime());
    return 'query' in request ? (await memory).recall(request.query) : (await memory).remember(request.memory);
  };

  async function call(name: string, input: unknown): Promise<unknown> {
    if (ownTools(agent).some((tool) => tool.name === name))
      return (await perform(agent, { kind: 'tool', name, input, values }, ask, signal)).result;
    if (!agent.tools?.includes(name)) throw new Failure(`"${name}" is not among the tools granted to this agent`);
    const standIn = mock.tools[name];
    if (!standIn) throw new Failure(`${name} is the daemon's; give the mock a stand-in with "tools.${name} = () => …"`);
    return standIn(input);
  }

  const mock: MockContext<State, z.input<Input>, Result> = {
    state: structuredClone(agent.state ?? {}) as State,
    now: new Date(),
    tools: {},
    refusals: {},
    logs: [],
    set(measurements) {
      for (const [point, value] of Object.entries(measurements)) if (isGranted(point)) values[point] = value;
    },
    async run(input) {
      [commands, staged] = [[], []];
      const job = { kind: 'run', time: isoTime(mock.now.getTime()), values, state: mock.state, input } as const;
      const { state, result = null } = asJson(await perform(agent, asJson(job), ask, signal));
      [commands, mock.state] = [staged, state as State];
      return result as Result;
    },
    expectCommands: (...proposals) => deepStrictEqual(commands, proposals),
  };
  return mock;
}

/** As it would arrive over the socket. */
function asJson<T>(value: T): T {
  return JSON.parse(JSON.stringify(value ?? null));
}

/** The daemon's own tables, so that a search finds the same. */
async function openMemory(wall: () => number): Promise<Recollection> {
  const [{ openForWriting }, { memoryTables }] = [
    await import('../store/database.ts'),
    await import('../store/memories.ts'),
  ];
  const tables = memoryTables(openForWriting(':memory:', false));
  const saveMemory: AgentStore['saveMemory'] = async (...what) => tables.saveMemory(...what);
  return recollection('mock', { saveMemory, readMemories: async (...what) => tables.readMemories(...what) }, wall);
}
