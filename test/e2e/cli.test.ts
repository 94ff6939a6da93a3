import { appendFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { client } from '../../src/api/client.ts';
import { HOUR } from '../../src/core/duration.ts';
import { eventually, gridwarden, siteOnDisk } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { freePort } from '../support/ports.ts';
import { running, SETPOINT, startThermostat } from './thermostat.ts';

test('init writes a commented file in shadow mode that check passes, and overwrites nothing', async (context) => {
  const env = { GRIDWARDEN_CONFIG: join(tempFolder(context), 'new/site.yaml') };
  expect((await gridwarden(['init'], env)).code).toBe(0);
  expect(readFileSync(env.GRIDWARDEN_CONFIG, 'utf8')).toMatch(/^# /);
  expect(JSON.parse((await gridwarden(['check', '--json'], env)).stdout)).toMatchObject({
    valid: true,
    mode: 'shadow',
    warnings: [],
  });
  expect(await gridwarden(['init'], env)).toMatchObject({ code: 1, stderr: expect.stringContaining('exists already') });
});

test.for(['check', 'run'])(
  '%s of a bad site file exits 2 with file, line and cause, and starts nothing',
  async (command, context) => {
    const site = siteOnDisk(context, { mdoe: 'live' });
    expect(await site.cli(command)).toEqual({
      code: 2,
      stdout: '',
      stderr: `${site.file}:3: mdoe: unknown key; did you mean "mode"?\n`,
    });
    expect(existsSync(join(site.folder, 'data'))).toBe(false);
  },
);

test('a wrong call exits 2, and a daemon that is not there exits 1', async (context) => {
  const site = siteOnDisk(context, {});
  for (const args of [['statsu'], ['set', 'a.b'], ['history', 'a.b', '--since', '5']])
    expect((await site.cli(...args)).code).toBe(2);
  expect(await site.cli('status')).toMatchObject({ code: 1, stderr: expect.stringContaining('no daemon answers') });
});

test('--help exits 0, and shows an example', async () => {
  expect(await gridwarden(['agent', 'stop', '--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Example:\n  gridwarden agent stop'),
  });
});

test("a refusal gives its time in the site's zone, and in JSON in UTC", async (context) => {
  const inJapan = { site: { id: 'plant', timezone: 'Asia/Tokyo' } };
  const { site } = await running(context, { writers: ['mcp', 'operator'] }, inJapan);
  const writes = [{ point: SETPOINT, value: 22 }];
  const { expires } = await client(join(site.folder, 'data/control.sock')).post('/mcp/commands', { writes });
  const inTokyo = new Date(Date.parse(expires) + 9 * HOUR).toISOString().slice(0, 15).replace('T', ' ');
  expect((await site.cli('set', SETPOINT, '20')).stdout).toContain(`mcp holds it until ${inTokyo}`);
  expect((await site.cli('audit')).stdout).toContain(`mcp holds it until ${inTokyo}`);
  expect((await site.json('audit')).at(-1).findings[0].message).toContain(`until ${expires.slice(0, 15)}`);
});

test('set, status, release and audit tell what the device saw', async (context) => {
  const { thermostat, site, daemon } = await running(context, { min: -5 });
  expect(await site.cli('set', SETPOINT, '21.7', '--for', '10m', '--reason', 'a\nb')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('21.7 confirmed'),
  });
  expect(await site.cli('set', SETPOINT, '27')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('(rule max)'),
  });
  expect((await site.cli('set', SETPOINT, 'NaN')).code).toBe(1);
  expect((await site.cli('set', SETPOINT, '20', '--dry-run')).code).toBe(0);
  expect((await site.cli('status')).stdout).toMatch(
    /LIVE.*health ok[\s\S]*lobby +modbus +up +2\/2[\s\S]*lobby.setpoint +21.7 °C +operator/,
  );
  expect((await site.cli('set', SETPOINT, '-1.5')).code).toBe(0);
  expect((await site.cli('release', SETPOINT)).code).toBe(0);
  expect((await site.cli('release', SETPOINT)).code).toBe(1);
  expect(await thermostat.written()).toEqual([217, 0x10000 - 15, 180]);

  const audit = await site.json('audit', '--point', SETPOINT);
  expect(audit[0]).toMatchObject({
    writer: 'operator',
    user: process.env.SUDO_USER || userInfo().username,
    reason: 'a\nb',
  });
  expect(audit.filter(({ cause }) => cause === 'fallback')).toMatchObject([{ outcome: 'confirmed' }]);
  expect(
    daemon.stderr
      .trim()
      .split('\n')
      .filter((line) => !/^\d\d:\d\d:\d\d (INFO|WARN) /.test(line)),
  ).toEqual([]);
  expect(statSync(join(site.folder, 'data/control.sock')).mode & 0o777).toBe(0o660);
});

test('a lease runs out in real time, and history and audit can be read after the daemon has stopped', async (context) => {
  const { thermostat, site, daemon } = await running(context);
  await site.cli('set', SETPOINT, '22', '--for', '2s');
  await eventually(async () => expect(await thermostat.written()).toEqual([220, 180]));
  expect((await site.cli('history', 'lobby.temprature')).stderr).toContain('did you mean "lobby.temperature"');
  expect(await daemon.stop('SIGINT')).toBe(0);
  expect((await site.cli('history', SETPOINT, '--csv')).stdout).toMatch(
    /^time,value,quality\n\S+Z,19,good\n[\s\S]*,22,good\n[\s\S]*,18,good\n$/,
  );
  expect((await site.cli('audit')).stdout).toMatch(/= 22 +request by operator[\s\S]*= 18 +fallback/);
  for (const args of [
    ['history', 'lobby.temprature'],
    ['audit', '--point', 'lobby'],
    ['agent', 'decisions', 'comfort'],
  ])
    expect(await site.cli(...args, '--json')).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/^unknown/),
    });
  expect(await site.cli('audit', '--point', 'lobby.temperature', '--json')).toMatchObject({ code: 0, stdout: '[]\n' });
});

test('in shadow mode, which is the default, set says NOT WRITTEN and exits 1', async (context) => {
  const { thermostat, site, daemon } = await running(context, {}, { mode: undefined });
  expect(await site.cli('set', SETPOINT, '22')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('NOT WRITTEN'),
  });
  await daemon.stop();
  expect(await thermostat.written()).toEqual([]);
});

test('/health and /metrics follow a device that dies, and the TCP port takes no command', async (context) => {
  const listen = `127.0.0.1:${await freePort()}`;
  const { thermostat, site } = await running(context, {}, { http: { listen } });
  const get = (path) => fetch(`http://${listen}${path}`);
  expect(await (await get('/health')).json()).toEqual({ status: 'ok' });
  expect((await fetch(`http://${listen}/api/v1/commands`, { method: 'POST', body: '{}' })).status).toBe(404);
  await thermostat.server.stop();
  await eventually(async () => expect(await (await get('/health')).json()).toMatchObject({ status: 'degraded' }));
  expect(await (await get('/metrics')).text()).toContain('gridwarden_device_up{device="lobby"} 0');
  expect(await site.json('points')).toMatchObject([
    { value: null, quality: 'bad' },
    { value: null, quality: 'bad' },
  ]);
});

test('a second daemon is refused, and leaves the first reachable', async (context) => {
  const { site } = await running(context);
  expect(await site.cli('run')).toMatchObject({ code: 1, stderr: expect.stringContaining('another gridwarden') });
  expect((await site.cli('status')).code).toBe(0);
});

test('run --json logs JSON, and $GRIDWARDEN_LOG sets how much', async (context) => {
  const site = siteOnDisk(context, { log: { level: 'error' } });
  const daemon = await site.run(['--json'], { GRIDWARDEN_LOG: 'info' });
  await daemon.stop();
  expect(
    daemon.stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .at(-1),
  ).toEqual({ level: 'info', time: expect.any(String), msg: 'stopped' });
});

test('reload and SIGHUP apply a changed file, and a broken one leaves the daemon running and reachable', async (context) => {
  const { thermostat, site, daemon } = await running(context);
  const limits = (max) => ({ ...thermostat.document, limits: { [SETPOINT]: { min: 16, max, fallback: 18 } } });
  site.save(limits(20));
  expect(await site.cli('reload')).toMatchObject({ code: 0, stdout: 'Reloaded: live mode; no device changed.\n' });
  expect((await site.cli('set', SETPOINT, '22')).code).toBe(1);
  site.save(limits(25));
  process.kill(daemon.pid, 'SIGHUP');
  await eventually(() => expect(daemon.stderr.match(/reloaded the site file/g)).toHaveLength(2));

  appendFileSync(site.file, 'x: [\n');
  expect(await site.cli('reload')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/site.yaml:\d+: not valid YAML[\s\S]*old site file/),
  });
  expect((await site.cli('set', SETPOINT, '22')).code).toBe(0);
  expect(daemon.stderr.match(/lobby: up/g)).toHaveLength(1);
});

test('the socket takes a chunked request, and refuses one that is too large or deeply nested', async (context) => {
  const { site } = await running(context);
  const post = (value) =>
    new Promise((resolve, reject) => {
      const options = {
        socketPath: join(site.folder, 'data/control.sock'),
        path: '/api/v1/commands',
        method: 'POST',
        agent: false,
      };
      const call = request(options, (response) => resolve(response.resume().statusCode)).on('error', reject);
      call.write(`{"writes":[{"point":"${SETPOINT}","value":${value}}]}`);
      call.end();
    });
  expect(await post(`${'['.repeat(20_000)}${']'.repeat(20_000)}`)).toBe(400);
  expect(await post(`"${'x'.repeat(70_000)}"`)).toBe(413);
  expect(await post(21)).toBe(200);
});

test('doctor names what is wrong and how to mend it, with and without a daemon', async (context) => {
  const thermostat = await startThermostat(context);
  const document = { ...thermostat.document, models: { small: { file: 'site.yaml' } } };
  const site = siteOnDisk(context, { ...document, http: { listen: thermostat.server.tcp } });
  const about = (found, subject) => found.find((diagnosis) => diagnosis.subject === subject);
  const cold = await site.json('doctor');
  expect(about(cold, 'http')).toMatchObject({ status: 'fail', fix: expect.stringContaining('http.listen') });
  expect(about(cold, 'model small')).toMatchObject({ status: 'warn', message: expect.stringContaining('not a GGUF') });
  expect(cold.map(({ subject }) => subject)).toEqual(expect.arrayContaining(['Node', 'disk', 'clock', 'EnergyPlus']));
  expect((await site.cli('doctor')).code).toBe(1);

  site.save(document);
  const daemon = await site.run();
  expect(await site.cli('doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining(`process ${daemon.pid}`) });
});
