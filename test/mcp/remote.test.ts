import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { parseSite } from '../../src/config/site.ts';
import { systemClock } from '../../src/host/clock.ts';
import { RemoteTools } from '../../src/mcp/remote-tools.ts';
import { ToolRegistry } from '../../src/tools/registry.ts';
import { tempFolder } from '../support/folder.ts';
import { keptLog, startSite } from '../support/site.ts';
import { peer } from './peer.ts';

const command = [process.execPath, join(import.meta.dirname, 'peer.ts')];
const LISTED = ['prices.get', 'pid', 'hang', 'chart', 'buy', 'gone'];

const read = (servers, dir = '/', more = {}) =>
  parseSite({ site: { id: 'test' }, mcp_servers: servers, ...more }, { dir, drivers: {} });

async function open(context, entry, token = 'secret') {
  const dir = tempFolder(context);
  writeFileSync(join(dir, 'token'), `${token}\r\n`);
  const [registry, { log, lines }] = [new ToolRegistry([], systemClock), keptLog()];
  const remote = new RemoteTools(registry, log);
  await remote.adopt(read({ market: { read_only_tools: LISTED, timeout: '1m', ...entry } }, dir).mcpServers);
  context.onTestFinished(() => remote.adopt({}));
  const call = (name, input = {}, signal = context.signal) =>
    registry.call(`market__${name}`, input, 'test', { signal });
  return { registry, lines, call };
}

async function overHttp(context) {
  const called = [];
  const handler = createMcpHandler(() => peer(called));
  const guarded = (request) =>
    request.headers.get('authorization') === 'Bearer secret'
      ? handler.fetch(request)
      : new Response('', { status: 401 });
  const server = createServer(getRequestListener(guarded, { overrideGlobalObjects: false }));
  const listen = (port) => once(server.listen(port, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  await listen(0);
  context.onTestFinished(stop);
  const { port } = server.address();
  return {
    called,
    stop,
    start: () => listen(port),
    entry: { url: `http://127.0.0.1:${port}/mcp`, token_file: 'token' },
  };
}

/** Past the wait between two tries to connect. */
function skipWait(context) {
  const { now } = systemClock;
  const later = vi.spyOn(systemClock, 'now').mockImplementation(() => ({ ...now(), mono: now().mono + 5000 }));
  context.onTestFinished(() => later.mockRestore());
}

test('an agent sees and calls only its granted tools of a server on stdio, which a reload ends', async (context) => {
  const market = { command, read_only_tools: LISTED, timeout: '1m' };
  const site = await startSite(context, {}, { mcp_servers: { market } });
  const { runtime } = site.operations;
  async function run({ tools }) {
    const tried = ['prices_get', 'pid', 'unlisted'].map((name) =>
      tools.call(`market__${name}`, { count: 2 }).catch(String),
    );
    return { result: { listed: tools.list(), tried: await Promise.all(tried) } };
  }
  const agent = { inputs: [], outputs: [], stateSchema: z.unknown(), run };
  const type = { configSchema: z.unknown(), problems: () => [], create: () => agent };
  const add = (id, tool) => runtime.add({ id, settings: { trigger: 'manual', tools: [tool] }, type });
  await expect(add('b', 'market__unlisted')).rejects.toThrow('unknown tool');
  const runner = await add('a', 'market__prices_get');
  await site.advance();
  const { listed, tried } = (await runner.trigger({ writer: 'test' }, {})).result;
  expect(listed).toMatchObject([{ name: 'market__prices_get', input: { required: ['count'] } }]);
  expect(listed[0].description).toMatch(/^Gives prices\..{487}…$/);
  const refused = expect.stringContaining('not among the tools granted');
  expect(tried).toEqual([{ source: 'market', text: '77', truncated: false }, refused, refused]);
  expect(await runtime.toolCalls()).toMatchObject([{ tool: 'market__prices_get', caller: 'api:a', error: null }]);

  const pid = async () => Number((await runtime.callTool('market__pid', {}, 'test', context.signal)).text);
  const first = await pid();
  await site.reload();
  expect(await pid()).toBe(first);
  process.kill(first, 'SIGKILL');
  const second = await pid();
  expect(second).not.toBe(first);
  await site.reload({ mcp_servers: {} });
  expect(() => process.kill(second, 0)).toThrow('ESRCH');
  await expect(pid()).rejects.toThrow('unknown tool');
});

test.for(['stdio', 'HTTP'])('what a server sends over %s is bounded', async (how, context) => {
  const { call } = await open(context, how === 'stdio' ? { command } : (await overHttp(context)).entry);
  expect(await call('prices_get', { count: 9000 })).toMatchObject({ text: `${'7'.repeat(8000)}…`, truncated: true });
  expect((await call('chart')).text).toBe('a chart\n[image left out]');
  await expect(call('prices_get', { count: 'x' })).rejects.toThrow(/"market" says: .*count/s);
  await expect(call('hang', {}, AbortSignal.timeout(50))).rejects.toThrow('aborted');
  await expect(call('prices_get', { count: 2e6 })).rejects.toThrow('a message of over 1 MiB');
});

test('a tool that is not listed, or that its server says writes, is never called', async (context) => {
  const { entry, called } = await overHttp(context);
  const { call } = await open(context, entry);
  await expect(call('unlisted')).rejects.toThrow('unknown tool');
  await expect(call('buy')).rejects.toThrow('says that "buy" is not read-only');
  await expect(call('gone')).rejects.toThrow('has no tool "gone"; known: prices.get');
  await call('pid');
  expect(called).toEqual(['pid']);
});

test('a server that is down says so, is logged once, and is used again when it is back', async (context) => {
  const server = await overHttp(context);
  const { call, registry, lines } = await open(context, server.entry);
  await call('pid');
  server.stop();
  const down = /the MCP server "market" is not available: 127.0.0.1:\d+: connect ECONNREFUSED/;
  await expect(call('pid')).rejects.toThrow(down);
  await registry.discover();
  expect(registry.describe('market__pid').description).toMatch(down);
  await server.start();
  skipWait(context);
  await call('pid');
  expect(lines).toEqual([expect.stringMatching(down), 'info the MCP server "market" is back']);
});

test('a server that has hung once holds up no later run for long', async (context) => {
  const { call, registry } = await open(context, { command: ['sh', '-c', 'cat >/dev/null'], timeout: '2s' });
  await expect(call('pid')).rejects.toThrow('no answer within its "timeout" of 2s');
  skipWait(context);
  const order = [];
  await Promise.all([call('pid').catch(() => order.push('call')), registry.discover().then(() => order.push('list'))]);
  expect(order).toEqual(['list', 'call']);
  expect(registry.describe('market__pid').description).toContain('no answer');
});

test('a wrong token is named', async (context) => {
  const { call } = await open(context, (await overHttp(context)).entry, 'wrong');
  await expect(call('pid')).rejects.toThrow('HTTP 401; check its "token_file"');
});

test.for([
  [{ command: 'node server.js' }, 'there is no program "node server.js"; write "command" as a list'],
  [{ command: ['sh', '-c', 'read line; echo no licence >&2'] }, 'its last words were: no licence'],
])('a program that does not serve is explained: %j', async ([entry, message], context) => {
  await expect((await open(context, entry)).call('pid')).rejects.toThrow(message);
});

test.for([
  [{}, 'either "command" or "url"'],
  [{ command, url: 'http://127.0.0.1/mcp' }, 'either "command" or "url"'],
  [{ url: 'localhost:3001' }, 'expected a URL'],
  [{ url: 'http://me:secret@127.0.0.1/mcp' }, 'keep secrets out'],
  [{ command, read_only_tools: undefined }, 'read_only_tools: this is required'],
  [{ command, read_only_tools: ['a.b', 'a_b'] }, '"market__a_b" is listed twice'],
  [{ command, read_only_tools: ['a'.repeat(60)] }, 'over 64'],
])('the site file refuses %j', ([entry, message]) => {
  expect(() => read({ market: { read_only_tools: ['a'], ...entry } })).toThrow(message);
});
