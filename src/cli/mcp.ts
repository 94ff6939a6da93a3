import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { printable } from '../core/text.ts';
import { systemClock } from '../host/clock.ts';
import { siteServer } from '../mcp/server.ts';
import { Runs } from '../simulation/runs.ts';
import type { ToolDescription } from '../tools/registry.ts';
import { connect, loginName } from './connection.ts';
import type { SiteOptions } from './output.ts';

/** Standard output belongs to the protocol. It ends when standard input does. */
export function mcp(options: SiteOptions & { dataDir?: string }): void {
  const sources = { daemon: connect(options), user: loginName(), runs: () => new Runs(options.dataDir).list() };
  if (process.stdin.isTTY) console.error('This waits for an MCP client on standard input; Ctrl-D ends it.');
  serveStdio(() => siteServer(sources, builtIn), { onerror: ({ message }) => console.error(printable(message)) });
}

async function builtIn(): Promise<ToolDescription[]> {
  const [{ builtInTools }, { ToolRegistry }] = [
    await import('../tools/index.ts'),
    await import('../tools/registry.ts'),
  ];
  const registry = new ToolRegistry(builtInTools, systemClock);
  return builtInTools.map(({ name }) => registry.describe(name));
}
