import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Feed } from '../../src/api/feed.ts';
import { routes } from '../../src/api/routes.ts';
import { parseSite } from '../../src/config/site.ts';
import { startDaemon } from '../../src/daemon.ts';
import { eventually } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { fakePlant } from '../support/plant.ts';
import { keptLog, VALUES } from '../support/site.ts';

const TOKEN = '0123456789abcdef0123';
const POINT = 'lobby.setpoint';

function read(context, http, token = `\uFEFF${TOKEN}\r\n`) {
  const [dir, plant] = [tempFolder(context), fakePlant(VALUES)];
  writeFileSync(join(dir, 'api.token'), token);
  const document = {
    site: { id: 'test' },
    mode: 'live',
    http: { listen: '127.0.0.1:0', api: true, token_file: 'api.token', ...http },
    devices: plant.devices,
    limits: {
      [POINT]: { min: 16, max: 26, fallback: 18, writers: ['operator', 'api:annex'] },
      'lobby.cooling': { min: 20, max: 30, fallback: 26, writers: ['api'] },
    },
    zones: { lobby: { temperature: 'lobby.temperature', heating: POINT } },
  };
  return { plant, site: parseSite(document, { dir, drivers: { fake: plant.driver } }) };
}

async function start(context, http) {
  const { plant, site } = read(context, http);
  const daemon = await startDaemon(site, { log: keptLog().log });
  context.onTestFinished(() => daemon.stop());
  await eventually(() => expect(daemon.operations.points(POINT)[0].quality).toBe('good'));
  const send = (method, path, body, headers = { authorization: `Bearer ${TOKEN}` }) =>
    fetch(`${daemon.httpAddress}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
  const json = async (...request) => (await send(...request)).json();
  return { plant, daemon, send, json };
}

async function textUntil({ body }, words) {
  let text = '';
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes(words) && text.endsWith('\n')) break;
  }
  return text;
}

test('an agent is made, watched, run and stopped over HTTP', async (context) => {
  const { plant, send, json } = await start(context);
  const events = await send('GET', '/events', undefined, {
    authorization: `bearer ${TOKEN}`,
    accept: 'text/event-stream',
  });
  expect((await json('POST', '/agents', { type: 'energy' })).error).toMatch(/^it may not write .*"api:<id>".*that id$/);
  const made = await json('POST', '/agents', { type: 'energy', id: 'annex', config: { zones: ['lobby'] } });
  expect(made).toMatchObject({ agent_id: 'annex', status: 'running', started_at: expect.stringMatching(/Z$/) });
  expect(await textUntil(events, '"verdict"')).toMatch(
    /^data: {"type":"agent_new_run","content":"first run","agent_name":"annex"/,
  );
  expect(await json('POST', '/agents/annex/trigger')).toMatchObject({
    status: 'succeeded',
    records: [{ writer: 'api:annex', outcome: 'confirmed' }],
  });

  const live = await send('GET', '/agents/annex/logs');
  expect(await json('DELETE', '/agents/annex')).toMatchObject({ status: 'stopped' });
  expect(JSON.parse(await textUntil(live, 'stopped'))).toMatchObject({ message: 'stopped by api (127.0.0.1)' });
  await eventually(() => expect(plant.values[POINT]).toBe(18));
  expect((await json('GET', '/agents/annex/logs?limit=100&level=info'))[0]).toMatchObject({ message: 'started' });
  expect(await json('GET', '/agents/annex/logs?limit=100&level=error')).toEqual([]);
  expect(await json('GET', '/agents')).toMatchObject([{ agent_id: 'annex', status: 'stopped', runs: 2 }]);
  expect(await json('POST', '/tools/read_points/call', { input: { match: POINT } })).toMatchObject({
    points: [{ value: 18 }],
  });

  const router = { type: 'router', config: { members: ['*'] } };
  for (const [status, words, ...request] of [
    [400, 'unknown key; did you mean "every"', 'POST', '/agents', { type: 'energy', evry: '1m' }],
    [400, 'config.zones[0]: unknown zone', 'POST', '/agents', { type: 'energy', config: { zones: ['loby'] } }],
    [400, 'unknown tool "read_pints"', 'POST', '/agents', { type: 'energy', id: 'annex', tools: ['read_pints'] }],
    [400, 'did you mean "energy"', 'POST', '/agents', { type: 'enrgy' }],
    [400, 'must be a JSON object', 'POST', '/agents', [1]],
    [
      400,
      'nested over 100',
      'POST',
      '/tools/read_points/call',
      { input: JSON.parse('['.repeat(200) + ']'.repeat(200)) },
    ],
    [400, 'config: an agent that runs by itself', 'POST', '/agents', { ...router, every: '1h' }],
    [400, 'limit', 'GET', '/agents/annex/logs?limit=0'],
    [404, 'did you mean "annex"', 'GET', '/agents/anex/logs'],
    [409, 'annex is stopped', 'POST', '/agents/annex/trigger'],
    [413, '65536 bytes', 'POST', '/agents', { type: 'x'.repeat(70_000) }],
  ]) {
    const response = await send(...request);
    expect([response.status, (await response.json()).error]).toEqual([status, expect.stringContaining(words)]);
  }
});

test('the port wants the token for every route, writes as "api", and keeps some routes to the socket', async (context) => {
  const { plant, daemon, send, json } = await start(context);
  const statuses = async (some, headers) => {
    const seen = new Set();
    for (const { method, path } of some) seen.add((await send(method.toUpperCase(), path, undefined, headers)).status);
    return [...seen];
  };
  const socketOnly = routes.filter((route) => route.socketOnly);
  expect(socketOnly.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['/reload', '/resume', '/commands/:id/approve', '/drivers/:driver/probe', '/programs']),
  );
  expect(await statuses(socketOnly)).toEqual([403]);
  expect(await statuses(routes.slice(0, 1), { authorization: `Bearer ${TOKEN}4` })).toEqual([401]);
  // Strangers use up only their own allowance.
  expect(await statuses([...routes, ...routes, ...routes], {})).toEqual([401, 429]);
  expect((await fetch(`${daemon.httpAddress}/health`)).status).toBe(200);

  const set = (point) => json('POST', '/commands', { writes: [{ point, value: 24 }], user: 'root' });
  expect(await set(POINT)).toMatchObject({ verdict: 'rejected', writer: 'api', user: '127.0.0.1' });
  expect(await set('lobby.cooling')).toMatchObject({ outcome: 'confirmed' });
  expect(plant.writes).toEqual([['lobby.cooling', 24]]);
});

test('requests past the rate are refused, with the time to wait', async (context) => {
  const { send } = await start(context, { requests_per_minute: 1 });
  const [first, second] = [await send('GET', '/status'), await send('GET', '/status')];
  expect([first.status, second.status, Number(second.headers.get('retry-after')) > 0]).toEqual([200, 429, true]);
});

test('without "api" the port serves no route, even to the token', async (context) => {
  const { json } = await start(context, { api: false });
  expect((await json('GET', '/status')).error).toContain('http.api');
});

test('a token that is missing or short is refused, and an open address is warned of', (context) => {
  expect(() => read(context, { token_file: undefined })).toThrow('http.api: the API needs a "token_file"');
  expect(() => read(context, {}, 'secret\n')).toThrow('http.token_file: expected one line of 16');
  expect(read(context, { listen: '0.0.0.0:0' }).site.warnings.at(-1).message).toContain('unencrypted');
  const warned = (more) => read(context, { listen: '0.0.0.0:0', dashboard: true, ...more }).site.warnings.at(-1).path;
  expect([warned({}), warned({ api: false })]).toEqual([
    ['http', 'api'],
    ['http', 'dashboard'],
  ]);
});

test('a reader that falls behind is cut off, and unsubscribed', async () => {
  let isSubscribed = true;
  const feed = new Feed(new AbortController().signal, () => () => (isSubscribed = false));
  for (let item = 0; item < 5000; item++) feed.push(item);
  expect(isSubscribed).toBe(false);
  await expect(Array.fromAsync(feed)).rejects.toThrow('fell 2000 items behind');
});
