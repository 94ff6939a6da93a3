import { stringify } from 'yaml';
import { NotRunning } from '../api/client.ts';
import { InvalidInput } from '../core/errors.ts';
import { systemClock } from '../host/clock.ts';
import { readUsersFile } from '../host/read-file.ts';
import { builtInTools } from '../tools/index.ts';
import { type ToolCall, type ToolDescription, ToolRegistry, type ToolSummary } from '../tools/registry.ts';
import { type DataFile, NeedsSite, type ToolContext } from '../tools/tool.ts';
import { type Connection, connect } from './connection.ts';
import { print, printJson, type SiteOptions, table } from './output.ts';
import { hasSiteFile } from './probe.ts';

const MAX_FILE_MB = 64;

type CallOptions = SiteOptions & { input?: { value: unknown }; network?: string; series?: string; column?: string };

const builtIn = (): ToolRegistry => new ToolRegistry(builtInTools, systemClock);

export async function listTools(name: string | undefined, options: SiteOptions & { calls?: boolean }): Promise<void> {
  if (options.calls) return listCalls(name, options);
  if (name !== undefined) {
    const ask = (daemon: Connection): Promise<ToolDescription> => daemon.get(toolPath(name));
    return show(await anywhere(options, ask, async () => builtIn().describe(name)), options);
  }
  const ask = (daemon: Connection): Promise<ToolSummary[]> => daemon.get('/tools');
  const tools = await anywhere(options, ask, async () => builtIn().list());
  if (options.json) return printJson(tools);
  const rows = tools.map(({ name, calls, failures, description }) => [name, `${calls}`, `${failures}`, description]);
  print(...table([['TOOL', 'CALLS', 'FAILED', 'WHAT IT DOES'], ...rows]));
}

export async function callTool(name: string, options: CallOptions): Promise<void> {
  const { network, series, column } = options;
  if (column !== undefined && series === undefined) throw new InvalidInput('--column needs --series');
  const input = options.input?.value ?? {};
  const data: ToolContext['data'] = {
    network: network === undefined ? undefined : dataFile(network),
    series: series === undefined ? undefined : { ...dataFile(series), column },
  };
  const context = { site: undefined, services: undefined, data, signal: new AbortController().signal };
  const here = (): Promise<unknown> => builtIn().call(name, input, 'operator', context);
  const ask = (daemon: Connection): Promise<unknown> => daemon.post(`${toolPath(name)}/call`, { input });
  const result = await (data.network || data.series ? here() : anywhere(options, ask, here));
  show(result, options);
  // A study may be a part of the result, as `least_loss` is.
  if ([result, ...Object.values(result ?? {})].some(hasNoAnswer)) process.exitCode = 1;
}

function hasNoAnswer(study: unknown): boolean {
  return typeof study === 'object' && study !== null && 'converged' in study && study.converged === false;
}

async function listCalls(name: string | undefined, options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const calls = (await daemon.get<ToolCall[]>('/tool-calls')).filter(({ tool }) => tool === (name ?? tool));
  if (options.json) return printJson(calls);
  const rows = calls.map((call) => [daemon.time(call.time), call.caller, call.tool, call.input, call.error ?? '']);
  print(...table([['TIME', 'CALLER', 'TOOL', 'INPUT', 'ERROR'], ...rows]));
}

/** In the site's daemon where one runs, and otherwise in this process. */
async function anywhere<T>(
  options: SiteOptions,
  ask: (daemon: Connection) => Promise<T>,
  here: () => Promise<T>,
): Promise<T> {
  if (!hasSiteFile(options)) return here();
  try {
    return await ask(connect(options));
  } catch (error) {
    if (!(error instanceof NotRunning)) throw error;
    return here().catch((cause) => Promise.reject(cause instanceof NeedsSite ? error : cause));
  }
}

function toolPath(name: string): string {
  return `/tools/${encodeURIComponent(name)}`;
}

function dataFile(name: string): DataFile {
  return { name, bytes: readUsersFile(name, MAX_FILE_MB) };
}

function show(value: unknown, { json }: SiteOptions): void {
  if (json) printJson(value);
  else for (const line of stringify(value, { aliasDuplicateObjects: false }).trimEnd().split('\n')) print(line);
}
