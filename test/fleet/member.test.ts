import { expect, test } from 'vitest';
import { isoTime } from '../../src/core/clock.ts';
import { DAY, MINUTE } from '../../src/core/duration.ts';
import { scadaSite } from '../scada/site.ts';

const OPERATOR = { writer: 'operator' };

/** A heated lobby whose meter shows 19 kW, and a host in the orchestrator's place. */
async function start(context, more) {
  const { host, site } = await scadaSite(context, {
    scada: { json: { accept: ['fleet'] } },
    limit: { min: 19, writers: ['agent:comfort'] },
    values: { 'lobby.temperature': 20, 'lobby.setpoint': 20, 'meter.power': 19 },
    devices: { lobby: { driver: 'fake', id: 'lobby' }, meter: { driver: 'fake', id: 'meter', unit: 'kW' } },
    zones: { lobby: { temperature: 'lobby.temperature', heating: 'lobby.setpoint' } },
    agents: { comfort: { type: 'energy', every: '2m' } },
    demand: { meter: 'meter.power', cost_per_kwh: 3 },
    ...more,
  });
  let count = 0;
  async function ask(request) {
    const expires = isoTime(site.clock.now().wall + MINUTE);
    const { result, error } = await host.request('fleet', { id: `r${++count}`, expires, ...request });
    await site.advance('0s');
    return result ?? error;
  }
  const report = (keep_kw) => ask({ action: 'report', keep_kw, for: '5m' });
  return { site, host, ask, report, cap: (kw) => ask({ action: 'cap', kw, for: '5m' }) };
}

test('a cap sheds within the limits, lasts while it is renewed by its value, and then lapses', async (context) => {
  const { site, report, cap } = await start(context);
  expect(await report(10)).toMatchObject({ demand_kw: 19, shed_kw: 0, cost_per_kwh: 3, cap_kw: null });
  expect((await report()).flexible_kw).toBeGreaterThan(1);
  await cap(12);
  expect((await cap(10)).cap_kw).toBe(10);
  site.plant.values['meter.power'] = 17;
  for (let poll = 0; poll < 3; poll++) {
    await site.advance('4m');
    await report(10);
  }
  expect(await report(10)).toMatchObject({ demand_kw: 17, shed_kw: 2, flexible_kw: 0, cap_kw: 10 });
  expect(Math.min(...site.plant.writesTo('lobby.setpoint'))).toBe(19);
  expect(site.operations.status().demand).toMatchObject([{ kw: 10, writer: 'orchestrator' }]);

  await site.advance('4m');
  expect((await report(12)).cap_kw).toBe(10);
  await site.advance('1m');
  expect((await report(10)).cap_kw).toBeNull();
  expect(await site.operations.demand.list(DAY)).toMatchObject([{ state: 'ended' }]);
});

test('a release and a restart each end it', async (context) => {
  const { site, host, ask, report, cap } = await start(context);
  await cap(10);
  expect((await ask({ action: 'release' })).cap_kw).toBeNull();
  await cap(10);
  await site.restart();
  await host.online(2);
  expect([(await report(10)).cap_kw, site.operations.status().demand]).toEqual([null, []]);
});

test("an operator's cancel keeps the orchestrator off for two hours", async (context) => {
  const { site, report, cap } = await start(context);
  await cap(10);
  await site.operations.demand.cancel(undefined, OPERATOR);
  expect(await report(10)).toMatchObject({ cap_kw: null, flexible_kw: 0 });
  expect(await cap(10)).toContain('an operator cancelled');
  await site.advance('2h');
  expect((await cap(10)).cap_kw).toBe(10);
});

test('it refuses with no meter reading, in a halt, and for too long a lease', async (context) => {
  const { site, ask, report, cap } = await start(context);
  expect(await ask({ action: 'cap', kw: 10, for: '2h' })).toContain('from 1s to 1h');
  site.plant.silent.add('meter');
  await site.advance('1m');
  expect(await report()).toMatchObject({ demand_kw: null, flexible_kw: null });
  expect(await cap(10)).toContain('fresh reading');
  site.plant.silent.clear();
  await site.operations.supervision.halt(OPERATOR);
  await site.advance('1m');
  expect(await report()).toMatchObject({ demand_kw: 19, flexible_kw: 0 });
  expect(await cap(10)).toContain('halted');
});
