import { expect, test } from 'vitest';
import { startSite } from '../support/site.ts';

const equipment = {
  t1: { transformer: { point: 'yard.load', rated_load: 100 } },
  t2: { gases_ppm: { ch4: 10, c2h4: 'yard.ethylene', c2h2: 0 } },
  b1: { breaker: { operations: 'yard.count', rated_operations: 2000 } },
};

async function start(context) {
  const site = await startSite(
    context,
    {},
    {
      values: { 'yard.load': 100, 'yard.ethylene': 5, 'yard.count': 100 },
      agents: { h: { type: 'operation', every: '15m', config: { equipment } } },
    },
  );
  return Object.assign(site, {
    alarms: () => site.operations.status().alarms.map(({ id, active }) => `${id} ${active}`),
    ranking: async () => (await site.operations.runtime.get('h').trigger({ writer: 'operator' }, {})).result.ranking,
    async hours(count) {
      for (let passed = 0; passed < 2 * count; passed++) await site.advance('30m');
    },
  });
}

test('a transformer ages an hour an hour at its rating, and an overload raises alarms as it heats', async (context) => {
  const site = await start(context);
  await site.hours(2);
  expect((await site.ranking())[0]).toMatchObject({ name: 't1', status: 'normal', aged_hours: expect.closeTo(2, 3) });
  expect(site.alarms()).toEqual([]);

  site.plant.values['yard.load'] = 140;
  await site.hours(0.5);
  expect(site.alarms()).toEqual(['agent:h:t1:heat:watch true']);
  await site.hours(2);
  expect(site.alarms()).toEqual(['agent:h:t1:heat:watch false', 'agent:h:t1:heat:alarm true']);
  expect(site.operations.status().alarms[1].message).toMatch(
    /the hot spot reaches 14\d\.\d °C, over 140 °C, at 140 % load/,
  );

  site.plant.values['yard.load'] = 50;
  await site.hours(1);
  expect(site.alarms()).toEqual(['agent:h:t1:heat:watch false', 'agent:h:t1:heat:alarm false']);
});

test('the worst comes first, and neither a dead sensor nor a restart ends an alarm', async (context) => {
  const site = await start(context);
  Object.assign(site.plant.values, { 'yard.ethylene': 150, 'yard.count': 1700 });
  await site.hours(0.5);
  const ranking = await site.ranking();
  expect(ranking.map(({ name, status }) => `${name} ${status}`)).toEqual(['t2 alarm', 'b1 watch', 't1 normal']);
  expect(ranking[0].evidence[0]).toContain('a thermal fault above 700 °C');
  site.operations.supervision.acknowledge('agent:h:t2:gases:alarm', { writer: 'operator' });
  const before = site.operations.status().alarms;
  expect(before.map(({ acknowledged_by }) => acknowledged_by)).toEqual(['operator', null]);

  site.plant.silent.add('yard');
  await site.restart();
  await site.hours(0.5);
  expect(site.operations.status().alarms).toEqual(before);
  expect(site.operations.runtime.get('h').problem).toContain('t2: no fresh reading of yard.ethylene');

  await site.operations.runtime.get('h').hold('stopped', 'operator');
  await site.advance();
  expect(site.alarms()).toEqual(['agent:h:b1:wear:watch false']);
});
