import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { choose } from '../../src/agents/energy/choose.ts';
import { startSite, VALUES } from '../support/site.ts';

const [HEAT, COOL] = ['lobby.setpoint', 'lobby.cooling'];
const writers = ['operator', 'agent:comfort'];

function start(context, { limit = {}, zone = {}, config = {}, ...more } = {}) {
  const limits = {
    [HEAT]: { min: 16, max: 23, fallback: 20, writers, ...limit },
    [COOL]: { min: 22, max: 29, fallback: 26, writers, ...limit },
  };
  return startSite(context, limits, {
    schedules: { office: { weekly: { 'mon-fri': ['08:00-18:00'] } } },
    zones: {
      lobby: {
        temperature: 'lobby.temperature',
        heating: HEAT,
        cooling: COOL,
        comfort_c: [21, 25],
        occupied: 'office',
        ...zone,
      },
    },
    agents: { comfort: { type: 'energy', every: '15m', config } },
    ...more,
  });
}
const setpoints = ({ plant }) => [plant.values[HEAT], plant.values[COOL]];

test('it holds the comfort band while a zone is in use, sets back at night, and starts early', async (context) => {
  const site = await start(context);
  expect(setpoints(site)).toEqual([21.5, 24.5]);
  await site.advance('8h');
  expect(setpoints(site)).toEqual([16, 29]);
  await site.advance('10h');
  expect(setpoints(site)).toEqual([16, 29]);
  await site.advance('3h30m');
  expect(site.plant.values[HEAT]).toBe(21);
  await site.advance('30m');
  expect(setpoints(site)).toEqual([21.5, 24.5]);
});

test('it renews its lease with no write, and with no line in the log', async (context) => {
  const site = await start(context);
  const [writes, lines] = [site.plant.writes.length, site.logged.filter((line) => !line.startsWith('debug')).length];
  for (let run = 0; run < 8; run++) await site.advance('15m');
  expect([site.plant.writes.length, site.logged.filter((line) => !line.startsWith('debug')).length]).toEqual([
    writes,
    lines,
  ]);
  expect(site.operations.agents()).toMatchObject([{ runs: 9, status: 'ready' }]);
});

test('it takes legal steps, waits out the interval, and is never refused', async (context) => {
  const site = await start(context, { limit: { max_step: 0.5, min_interval: '20m' } });
  for (let run = 0; run < 3; run++) await site.advance('15m');
  expect(site.plant.writesTo(HEAT)).toEqual([20.5, 21]);
  expect(new Set((await site.audit()).map(({ verdict }) => verdict))).toEqual(new Set(['accepted']));
});

test('warm walls lower the air temperature that it asks for', async (context) => {
  const values = { ...VALUES, 'lobby.temperature': 24, 'lobby.operative': 24.75 };
  const site = await start(context, { values, zone: { operative: 'lobby.operative' } });
  expect(site.plant.values[COOL]).toBe(24);
});

test('an occupancy sensor puts a zone in use outside its schedule', async (context) => {
  const site = await start(context, { values: { ...VALUES, 'lobby.fan': true }, zone: { occupancy: 'lobby.fan' } });
  await site.advance('12h');
  expect(setpoints(site)).toEqual([21.5, 24.5]);
});

test('with a dead sensor it lets its lease run out, and acts again as soon as the sensor is back', async (context) => {
  const site = await start(context);
  site.plant.silent.add('lobby.temperature');
  for (let run = 0; run < 2; run++) await site.advance('15m');
  expect(setpoints(site)).toEqual([20, 26]);
  expect(site.operations.health().problems).toEqual([
    expect.stringContaining('leaves alone lobby (lobby.temperature)'),
  ]);
  site.plant.silent.clear();
  await site.advance();
  expect(setpoints(site)).toEqual([21.5, 24.5]);
});

test("it leaves an operator's setpoint alone, and goes on with the other", async (context) => {
  const site = await start(context);
  await site.set(HEAT, 22, { for: '1d' });
  await site.advance('8h');
  expect(setpoints(site)).toEqual([22, 29]);
});

test('after a change at the device it keeps off for two hours, across a restart', async (context) => {
  const site = await start(context);
  site.plant.values[HEAT] = 18;
  await site.advance();
  await site.restart();
  await site.advance('1h45m');
  expect(site.plant.values[HEAT]).toBe(18);
  await site.advance('15m');
  expect(site.plant.values[HEAT]).toBe(21.5);
});

test('after a crash the fallback comes first, and then the agent carries on', async (context) => {
  const site = await start(context);
  await site.advance('15m');
  await site.crash();
  expect(site.plant.writesTo(HEAT)).toEqual([21.5, 20, 21.5]);
  expect(await site.operations.agent('comfort')).toMatchObject({ runs: 3, state: { decided_by: { score: 3 } } });
});

test('a checkpoint outlives a restart, and a rollback restores its state', async (context) => {
  const site = await start(context);
  await site.operations.checkpoint('comfort', 'first');
  await site.restart();
  expect(await site.operations.rollback('comfort', 'first')).toMatchObject({
    runs: 1,
    state: { decided_by: { score: 1 } },
  });
  await expect(site.operations.rollback('comfort', 'frist')).rejects.toThrow('did you mean "first"');
});

test('a saved state that does not fit gives way to the newest checkpoint, and is not lost', async (context) => {
  const site = await start(context);
  await site.advance('15m');
  new Sqlite(join(site.dataDir, 'gridwarden.db')).exec(`UPDATE agent_state SET state = '{"runs":9,"state":7}'`).close();
  await site.restart();
  const { runs, checkpoints } = await site.operations.agent('comfort');
  expect([runs, ...checkpoints.map(({ name }) => name)]).toEqual([
    2,
    expect.stringMatching(/^unusable-/),
    'daily-2027-01-04',
  ]);
});

test.for([
  [{}, /the site file names none/],
  [{ small: { file: '/no/such.gguf' } }, /such\.gguf/],
])('with the models %o the best-scored candidate is used, and the log says so', async ([models, why], context) => {
  const site = await start(context, { config: { controller: 'llm' }, models });
  expect(setpoints(site)).toEqual([21.5, 24.5]);
  expect(site.logged.find((line) => /^warn.*best-scored candidate, used without the model/.test(line))).toMatch(why);
});

test.for([
  [{ answered: true, text: 'comfort', latencyMs: 1 }, 'comfort', 'model'],
  [{ answered: true, text: 'set 99', latencyMs: 1 }, 'eco', 'score'],
  [{ answered: false, why: 'slow' }, 'eco', 'score'],
])('a scripted answer of %o gives %s', async ([answer, name, by]) => {
  const candidates = ['eco', 'comfort'].map((option, score) => ({ name: option, score }));
  expect(await choose({ answer: async () => answer }, 'Cold', candidates)).toMatchObject({ chosen: { name }, by });
});

test('a write that waits long for one device does not stop the agent in another zone', async (context) => {
  const limit = { min: 16, max: 23, fallback: 17, writers };
  const site = await startSite(
    context,
    { '*.heat': limit },
    {
      values: { 'a.air': 19, 'a.heat': 19, 'b.air': 19, 'b.heat': 19 },
      zones: { a: { temperature: 'a.air', heating: 'a.heat' }, b: { temperature: 'b.air', heating: 'b.heat' } },
      agents: { comfort: { type: 'energy', every: '5m' } },
    },
  );
  const slow = Promise.withResolvers();
  site.plant.onWrite = (point) => (point === 'b.heat' ? slow.promise : undefined);
  const waiting = site.set('b.heat', 22);
  await expect.poll(() => site.plant.writesTo('b.heat')).toContain(22);
  const settled = [site.advance('5m')];
  await new Promise(setImmediate);
  settled.push(site.advance('5s'));
  await expect.poll(() => site.operations.agents()[0].runs).toBe(2);
  slow.resolve();
  await Promise.all([waiting, ...settled]);
});
