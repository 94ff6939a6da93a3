import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, launch } from '../support/cli.ts';
import { running, SETPOINT } from './thermostat.ts';

test('with the daemon dead, halt applies the fallback itself, and the next start is halted', async (context) => {
  const { thermostat, site, daemon } = await running(context);
  await site.cli('set', SETPOINT, '24');
  await daemon.stop('SIGKILL');
  expect(await site.cli('halt')).toMatchObject({ code: 0, stdout: expect.stringContaining('No fallback is owed') });
  expect(await thermostat.written()).toEqual([240, 180]);
  await site.run();
  expect(await site.cli('set', SETPOINT, '24')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('rule halted'),
  });
  expect((await site.cli('status')).stdout).toContain('HALTED');
  expect((await site.cli('resume')).code).toBe(0);
  expect((await site.cli('set', SETPOINT, '24')).code).toBe(0);

  await thermostat.server.stop();
  expect(await site.cli('halt', '--reason', 'leak')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('STILL OWED'),
  });
  expect((await site.cli('audit')).stdout).toMatch(/halt by operator.*leak/);
});

test('halt says so where a frozen daemon or a broken site file keeps it from the fallbacks', async (context) => {
  const { thermostat, site, daemon } = await running(context);
  await site.cli('set', SETPOINT, '24');
  process.kill(daemon.pid, 'SIGSTOP');
  const halting = launch(context, ['halt', '--config', site.file]);
  await eventually(() => expect(halting.stderr).toContain('Still waiting for the daemon'));
  await daemon.stop('SIGKILL');
  expect(await halting.exited).toBe(1);

  appendFileSync(site.file, 'limts: 3\n');
  expect(await site.cli('halt')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/may NOT be applied, and the next start will be halted.*\n.*limts/),
  });
  expect(await thermostat.written()).toEqual([240]);
});

test('set warns that --for brings no switch back, and says where a refused ramp has left it', async (context) => {
  const { thermostat, site } = await running(context, {
    kind: 'switch',
    fallback: undefined,
    max_hold: undefined,
    max_step: 2,
    max_writes_per_day: 2,
  });
  expect(await site.cli('set', SETPOINT, '20', '--for', '5m')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('NOTHING will switch it back'),
  });
  expect(await site.cli('set', SETPOINT, '24', '--ramp')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`leaves ${SETPOINT} at 22`),
  });
  expect(await thermostat.written()).toEqual([200, 220]);
});

test('set --ramp takes the legal steps, and explain says how the point got there', async (context) => {
  const { thermostat, site } = await running(context, { max_step: 2, min_interval: '1s' });
  expect((await site.cli('set', SETPOINT, '30', '--ramp')).code).toBe(1);
  expect((await site.cli('set', SETPOINT, '24', '--ramp', '--reason', 'visitors')).code).toBe(0);
  expect(await thermostat.written()).toEqual([210, 230, 240]);
  expect((await site.cli('explain', SETPOINT)).stdout).toMatch(
    /value +24 °C.*\nheld by +operator at 24 °C until .*visitors\nlimit .*\nfallback +18 °C\nlast write .*= 24.*\nlast refusal .*over the maximum/,
  );
});

test('approve, deny and alarms work from the command line', async (context) => {
  const alarms = { cold: { point: 'lobby.temperature', below: 19 } };
  const { thermostat, site } = await running(context, { needs_approval: 'operator' }, { alarms });
  expect((await site.cli('deny', (await site.json('set', SETPOINT, '25')).id)).code).toBe(0);
  const asked = await site.cli('set', SETPOINT, '22');
  expect([asked.code, (await site.cli('status')).stdout]).toEqual([1, expect.stringMatching(/TO APPROVE[\s\S]*ALARM/)]);
  expect((await site.cli(.../"gridwarden (.*)"/.exec(asked.stdout)[1].split(' '))).code).toBe(0);
  expect(await thermostat.written()).toEqual([220]);
  expect((await site.cli('alarms', 'ack', 'cold')).stdout).toContain('ACTIVE, acknowledged');
  expect([(await site.cli('alarms', 'ack')).code, (await site.cli('alarms', 'ack', 'cool')).code]).toEqual([2, 2]);
});
