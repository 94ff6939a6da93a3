import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { eventually, gridwarden, launch } from '../support/cli.ts';
import { needModel } from '../support/model.ts';

test('the demo shows readings, a refusal and a decision, and its commands work as printed', async (context) => {
  const demo = launch(context, ['demo', '--no-model']);
  await eventually(() => expect(demo.stdout).toContain('Ctrl-C'));
  expect(demo.stdout).toMatch(
    /SIMULATED[\s\S]*lab.temperature +19\.\d °C +good[\s\S]*REFUSED by rule "max"[\s\S]*decision[\s\S]*heat to/,
  );
  const [, origin, token] = /dashboard is at (\S+)\/dashboard#token=(\w+)/.exec(demo.stdout);
  const status = await fetch(`${origin}/api/v1/dashboard/status`, { headers: { authorization: `Bearer ${token}` } });
  expect(await status.json()).toMatchObject({ site: 'demo', simulated: true });
  expect(demo.stderr.match(/without a model/g)).toHaveLength(1);

  const commands = [...demo.stdout.matchAll(/^ +(\S+\/gridwarden .*)$/gm)].map(([, command]) => command);
  const outputs = [];
  for (const command of commands)
    outputs.push((await promisify(execFile)('/bin/sh', ['-c', command], { cwd: '/', env: {} })).stdout);
  expect(outputs).toEqual(
    [/SIMULATED/, /meter.power/, /22 confirmed/, /Released/, / {2}1[89]\.\d/, /cold visitors/].map((text) =>
      expect.stringMatching(text),
    ),
  );

  expect(await demo.stop('SIGINT')).toBe(0);
  expect(existsSync(commands[0].split(' ')[0])).toBe(false);
}, 120_000);

test('with the real model, the model decides', async (context) => {
  const demo = launch(context, ['demo', '--json', '--llm', needModel(context)]);
  await eventually(() => expect(demo.stderr).toContain('picked by the model'));
  expect(await demo.stop()).toBe(0);
  expect(JSON.parse(demo.stdout.split('\n')[2])).toMatchObject({ type: 'readings', simulated: true });
}, 120_000);

test('--for ends the demo by itself', async () => {
  expect((await gridwarden(['demo', 'building', '--for', '1s', '--no-model'])).code).toBe(0);
});

test('the feeder demo dispatches, heals a fault, and its commands work as printed', async (context) => {
  const demo = launch(context, ['demo', 'feeder']);
  await eventually(() => expect(demo.stdout).toContain('Ctrl-C'));
  expect(demo.stdout).toMatch(
    /SIMULATED.*gas 1 MW, biogas 1 MW.*at bus 3.*REFUSED by rule "faulted".*open s2.*open s3.*close s1.*close s[89].*bus 3 .* stays/s,
  );
  const outputs = [];
  for (const [, command] of demo.stdout.matchAll(/^ +(\S+\/gridwarden .*)$/gm))
    outputs.push((await promisify(execFile)('/bin/sh', ['-c', command], { cwd: '/', env: {} })).stdout);
  expect(outputs).toEqual(
    [/town +3/, /converged\W+true/, /confirmed/, /may be fed again/, /true confirmed/].map((text) =>
      expect.stringMatching(text),
    ),
  );
  expect(await demo.stop('SIGINT')).toBe(0);
}, 240_000);
