import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseSite } from '../../src/config/site.ts';
import { startDaemon } from '../../src/daemon.ts';
import { dashboardLink } from '../../src/dashboard/pages.ts';
import { openPage } from '../support/browser.ts';
import { eventually } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { ROOT } from '../support/needs.ts';
import { fakePlant } from '../support/plant.ts';
import { keptLog, VALUES } from '../support/site.ts';

const TOKEN = 'a+token&with=odd#signs%';
const HOSTILE = '<img src=x onerror=alert(1)></td><script>alert(2)</script>';
const LIMITS = {
  'lobby.setpoint': { min: 16, max: 26, fallback: 18, writers: ['operator', 'api', 'agent:comfort'] },
  'lobby.cooling': { min: 20, max: 30, fallback: 26, writers: ['scada'], needs_approval: ['scada'] },
  'lobby.fan': { kind: 'switch', writers: ['api'], needs_approval: ['api'] },
};

async function start(context, { http, values, ...more } = {}) {
  const [dir, plant] = [tempFolder(context), fakePlant({ ...VALUES, 'lobby.label': HOSTILE, ...values })];
  writeFileSync(join(dir, 'token'), TOKEN);
  const document = {
    site: { id: 'test', timezone: 'Asia/Kathmandu' },
    mode: 'live',
    http: { listen: '127.0.0.1:0', dashboard: true, token_file: 'token', ...http },
    devices: plant.devices,
    limits: LIMITS,
    zones: { lobby: { temperature: 'lobby.temperature', heating: 'lobby.setpoint' } },
    agents: { comfort: { type: 'energy', every: '15m', description: HOSTILE } },
    ...more,
  };
  const { log, lines } = keptLog();
  const daemon = await startDaemon(parseSite(document, { dir, drivers: { fake: plant.driver } }), { log });
  context.onTestFinished(() => daemon.stop());
  const { operations, httpAddress } = daemon;
  await eventually(() => expect(operations.point('lobby.setpoint').quality).toBe('good'));
  const send = (path, method = 'GET', token = TOKEN) =>
    fetch(`${httpAddress}/api/v1${path}`, { method, headers: { authorization: `Bearer ${token}` } });
  const set = (point, value, writer) =>
    operations.command({ writes: [{ point, value }], reason: HOSTILE, dry_run: false }, { writer });
  return { plant, operations, httpAddress, lines, send, set };
}

/** Another local port that leads to the daemon's, as `ssh -L` makes. While it `isCut`, what is sent is lost. */
async function tunnel(context, address) {
  const way = { isCut: false };
  const server = createServer((near) => {
    const far = connect(new URL(address).port, '127.0.0.1');
    near.on('data', (bytes) => (way.isCut ? undefined : far.write(bytes)));
    far.pipe(near);
    for (const end of [near, far])
      end.on('error', () => undefined).on('close', () => [near, far].map((one) => one.destroy()));
  }).listen(0, '127.0.0.1');
  context.onTestFinished(() => server.close());
  await once(server, 'listening');
  return Object.assign(way, { address: `http://127.0.0.1:${server.address().port}` });
}

const card = (page, name) => page.getByRole('region', { name, exact: true });
const shows = (part, text) => part.getByText(text).first().waitFor();
const press = (part, name) => part.getByRole('button', { name, exact: true }).click();
const visit = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();
async function confirm(page, name) {
  await press(page, name);
  await press(page.getByRole('dialog'), name);
}

test('an engineer oversees a site from every view, and hostile text stays text', async (context) => {
  const { plant, operations, httpAddress, lines, set } = await start(context, {
    networks: {
      town: { case: join(ROOT, 'config/networks/town.m'), switches: { s7: { branch: 7, state: 'lobby.fan' } } },
    },
    alarms: { chilly: { point: 'lobby.temperature', below: 20 } },
  });
  const page = await openPage(context, dashboardLink(httpAddress, TOKEN));
  await shows(card(page, 'Points'), HOSTILE);
  expect(page.url()).toBe(`${httpAddress}/dashboard`);
  await shows(card(page, 'Zones'), 'Comfort');
  await shows(card(page, 'Network town'), 's7 open');
  await shows(card(page, 'Network town'), 'Bus 8 not fed');
  await shows(card(page, 'Leases'), 'agent:comfort');
  await press(card(page, 'Alarms'), 'Acknowledge');
  await shows(page, 'acknowledged by 127.0.0.1');
  expect(await page.getByText('Simulated').count()).toBe(0);

  await visit(page, 'Agents');
  await press(page, 'Pause');
  await shows(card(page, 'Live log'), 'paused by api');
  await press(page, 'Resume');
  await confirm(page, 'Trigger');
  await shows(card(page, 'Live log'), 'ran for api');
  await page.getByLabel('Request').fill('set lobby.setpoint to 22.5 for 1 hour');
  await press(page, 'Ask');
  await shows(page, 'needs confirmation');
  expect(plant.values['lobby.setpoint']).not.toBe(22.5);
  await press(page, 'Go ahead');
  await eventually(() => expect(plant.values['lobby.setpoint']).toBe(22.5));
  await confirm(page, 'Stop');
  await eventually(() => expect(operations.agents()[0].status).toBe('stopped'));

  await set('lobby.cooling', 24, 'scada');
  await visit(page, 'Decisions');
  await shows(card(page, 'Waiting for approval'), HOSTILE);
  await press(page, 'Deny');
  await shows(page, 'Nothing waits');
  await set('lobby.cooling', 25, 'scada');
  await confirm(page, 'Approve');
  await shows(page, 'judged again: accepted, confirmed');
  expect(plant.writesTo('lobby.cooling')).toEqual([25]);
  await page.locator('summary').last().click();
  expect(await card(page, 'What it saw').innerText()).toMatch(/lobby.temperature\s+19/);
  expect(await card(page, 'Candidates').innerText()).toContain('chosen');
  expect(await card(page, 'Proposed and applied').innerText()).toMatch(/lobby.setpoint.*confirmed/s);

  await set('lobby.setpoint', 35, 'operator');
  await set(HOSTILE, 1, 'operator');
  await visit(page, 'Reliability');
  await shows(card(page, 'Latest trouble'), HOSTILE);
  expect(await card(page, 'Requests and decisions').innerText()).toMatch(/Refusals\s+3\s.*max\s+1\s+0/s);

  await visit(page, 'Simulations');
  await shows(page, 'simulate run');

  await confirm(page, 'Halt');
  await shows(page.getByRole('alert'), 'Halted');
  await eventually(() => expect(plant.values).toMatchObject({ 'lobby.setpoint': 18, 'lobby.cooling': 26 }));
  await confirm(page, 'End halt');
  await eventually(() => expect(operations.status().halted).toBe(false));

  const sent = page.requestsMade.flatMap((request) => [request.url(), request.headers().referer ?? '']);
  expect([...sent, ...lines].filter((text) => /odd|\/x$/.test(text))).toEqual([]);
});

test('on a phone, through a tunnel, with 5,000 points: nothing old or bad looks good', async (context) => {
  const values = Array.from({ length: 5000 }, (_, index) => [`meter${index % 5}.value${index}`, index]);
  const { plant, httpAddress } = await start(context, {
    values: Object.fromEntries(values),
    limits: { ...LIMITS, 'lobby.fan': { kind: 'switch', mode: 'shadow' } },
  });
  const way = await tunnel(context, httpAddress);
  const page = await openPage(context, `${way.address}/`, { viewport: { width: 360, height: 740 }, isMobile: true });
  for (const token of ['not-the-token-of-this-site', TOKEN]) {
    await page.getByLabel('Token').fill(token);
    await press(page, 'Sign in');
    await shows(page, token === TOKEN ? '1 to 15 of 5,005' : 'not the token');
  }
  await shows(page, '1 point in shadow');
  await page.getByLabel('Search points').fill('METER4 4999');
  await shows(card(page, 'Points'), /^4999$/);
  plant.values['meter4.value4999'] = 5;
  await shows(card(page, 'Points'), /^5$/);
  plant.silent.add('meter4.value4999');
  await shows(card(page, 'Points'), 'bad: timeout');
  expect(await card(page, 'Points').locator('td.number').first().innerText()).toBe('–');
  await press(page, 'meter4.value4999');
  await shows(card(page, 'History'), /Incomplete/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  way.isCut = true;
  await shows(page.getByRole('alert'), 'Not live');
  expect(await page.locator('main').evaluate((main) => getComputedStyle(main).filter)).toBe('grayscale(1)');
  way.isCut = false;
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await page.getByRole('alert').waitFor({ state: 'detached' });
});

test('it is off unless asked for, and its data is behind the token', async (context) => {
  const off = await start(context, { http: { dashboard: false, api: true } });
  expect(await (await fetch(`${off.httpAddress}/dashboard`)).text()).toContain('http.dashboard');
  expect((await off.send('/dashboard/status')).status).toBe(404);
  await expect(start(context, { http: { token_file: undefined } })).rejects.toThrow('needs a "token_file"');

  const { httpAddress, send } = await start(context);
  const { headers } = await fetch(`${httpAddress}/dashboard`);
  expect(headers.get('content-security-policy')).toMatch(/default-src 'none'; script-src 'self';/);
  expect(headers.get('referrer-policy')).toBe('no-referrer');
  expect((await send('/dashboard/status', 'GET', 'wrong')).status).toBe(401);
});

test("the token approves neither where programs hold it, nor its own requests; and polls can't keep back a halt", async (context) => {
  const shared = await start(context, { http: { api: true, requests_per_minute: 2 } });
  const { id } = await shared.set('lobby.cooling', 24, 'scada');
  const statuses = [];
  for (const path of [`/commands/${id}/approve`, '/resume', '/resume', '/halt'])
    statuses.push((await shared.send(path, 'POST')).status);
  expect(statuses).toEqual([403, 403, 429, 200]);

  const { plant, send, set } = await start(context);
  const own = await set('lobby.fan', true, 'api');
  expect(await (await send(`/commands/${own.id}/approve`, 'POST')).text()).toContain('cannot approve');
  expect((await send('/reload', 'POST')).status).toBe(403);
  expect(plant.writesTo('lobby.fan')).toEqual([]);
});

test("a protection's lease has no end, a request's id is safe to paste, and a halt needs no status", async (context) => {
  const { operations, httpAddress } = await start(context, {
    http: { api: true },
    protections: { frost: { point: 'lobby.temperature', below: 20, write: { 'lobby.setpoint': 22 } } },
  });
  const request = { id: 'a; echo b', writes: [{ point: 'lobby.cooling', value: 24 }], reason: '', dry_run: false };
  await operations.command(request, { writer: 'scada' });
  const page = await openPage(context, dashboardLink(httpAddress, TOKEN));
  await shows(card(page, 'Leases'), 'when its cause has passed');
  await visit(page, 'Decisions');
  await shows(page, "gridwarden approve 'a; echo b'");

  await page.route('**/dashboard/status', (route) => route.fulfill({ json: { error: 'over the limit' }, status: 429 }));
  await page.reload();
  await shows(page.getByRole('alert'), 'Not live');
  await confirm(page, 'Halt');
  await eventually(() => expect(operations.status().halted).toBe(true));
});
