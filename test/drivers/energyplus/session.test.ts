import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/needs.ts';
import { CABIN, cabinDay, needEnergyPlus, runToEnd, scratchFile, scratchFolder, startSession } from './fixtures.ts';

const failureOf = (session) =>
  runToEnd(session).then(
    () => expect.unreachable(),
    (error) => error,
  );

test('a templated model from Windows, with no run period, gas or people in one zone, runs unedited', async (context) => {
  const saved = `\ufeff${CABIN.replaceAll('\n', '\r\n')}`;
  const job = await cabinDay(context, saved);
  const session = await startSession(context, job);
  const frames = await runToEnd(session);

  expect(session.version).toMatch(/^\d+\.\d+\.\d+$/);
  expect(session.zones.map(({ device }) => device)).toEqual(['büro_1', 'store']);
  expect(frames).toHaveLength(96);
  expect(frames.reduce((kwh, frame) => kwh + frame.electricityKwh, 0)).toBeCloseTo(48, 6);
  expect(frames[0].zones.map(({ occupancy }) => occupancy)).toEqual([2, undefined]);
  expect([frames[23].zones[0].heating, frames[24].zones[0].heating]).toEqual([16, 24]);
  expect(readFileSync(job.model, 'utf8')).toBe(saved);
});

test('a run that goes ahead gives the frames of one in lockstep, and takes no write', async (context) => {
  const job = { ...(await cabinDay(context)), to: '07-21' };
  const ahead = await startSession(context, job);
  ahead.runAhead();
  await expect(ahead.set(0, 'cooling', 23)).rejects.toThrow('too late');
  const frames = await runToEnd(ahead);
  expect(frames).toHaveLength(672);
  expect(frames).toEqual(await runToEnd(await startSession(context, job)));
});

test('a schedule file is found beside the model', async (context) => {
  const idf = CABIN.replace('Schedule:Constant, Always, , 1;', 'Schedule:File, Always, , half.csv, 1, 0;');
  const job = await cabinDay(context, idf);
  writeFileSync(join(dirname(job.model), 'half.csv'), '0.5\n'.repeat(8760));
  const session = await startSession(context, job);
  expect((await session.step()).electricityKwh).toBeCloseTo(0.25, 6);
});

test("a broken model gets EnergyPlus's own cause in a few lines", async (context) => {
  const job = await cabinDay(context, CABIN.replace('Construction, Slab, Concrete', 'Construction, Slab, Cheese'));
  const failure = await failureOf(await startSession(context, job));
  expect(failure.exitCode).toBe(2);
  expect(failure.message).toMatch(/Severe:.*cheese/is);
  expect(failure.message.split('\n').length).toBeLessThan(10);
});

test.for(['', 'not a weather file\n'])('the weather file %j is refused with a cause', async (text, context) => {
  const job = { ...(await cabinDay(context)), weather: scratchFile(context, 'bad.epw', text) };
  const failure = await failureOf(await startSession(context, job));
  expect(failure.exitCode).toBe(2);
  expect(failure.message).toMatch(/(Severe|Fatal):.*weather/i);
});

test('weather that ends within the period fails the run', async (context) => {
  const job = await cabinDay(context);
  const threeDays = readFileSync(job.weather, 'utf8').split('\n').slice(0, 80).join('\n');
  const weather = scratchFile(context, 'short.epw', `${threeDays}\n`);
  const failure = await failureOf(await startSession(context, { ...job, weather, from: '01-01', to: '01-07' }));
  expect(failure.message).toMatch(/after 288 of 672 steps, so there are no results.*01-04 was due/s);
});

test('a killed EnergyPlus fails the run', async (context) => {
  const session = await startSession(context, await cabinDay(context));
  await session.step();
  process.kill(session.pid, 'SIGKILL');
  const failure = await failureOf(session);
  expect(failure.exitCode).toBe(1);
  expect(failure.message).toMatch(/after 1 of 96 steps.*SIGKILL/s);
});

test('EnergyPlus dies with its parent, even while it reads nothing', async (context) => {
  const job = { ...(await cabinDay(context)), installation: await needEnergyPlus(context) };
  const script = `
    import { prepare } from './drivers/energyplus/prepare.ts';
    import { Session } from './drivers/energyplus/session.ts';
    const session = Session.start(await prepare(${JSON.stringify({ ...job, folder: scratchFolder(context) })}));
    await session.step();
    process.stdout.write(String(session.pid));`;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT });
  const pid = Number(await once(parent.stdout, 'data'));
  const state = () => {
    try {
      return readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1][0];
    } catch {
      return 'gone';
    }
  };
  process.kill(pid, 'SIGSTOP');
  await expect.poll(state, { timeout: 20_000 }).toBe('T');
  parent.kill('SIGKILL');
  await expect.poll(state, { timeout: 20_000 }).toMatch(/gone|Z/);
});
