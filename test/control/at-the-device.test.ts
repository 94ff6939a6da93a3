import { expect, test } from 'vitest';
import { rules, startSite } from '../support/site.ts';

const [HEAT, FAN] = ['lobby.setpoint', 'lobby.fan'];
const AGENT = { writer: 'agent:comfort' };

test('a change at the device is respected with no lease too, and across a crash', async (context) => {
  const limit = { min: 16, max: 26, fallback: 20, manual_hold: '1h', writers: ['operator', AGENT.writer] };
  const site = await startSite(
    context,
    { [HEAT]: limit },
    {
      zones: { lobby: { temperature: 'lobby.temperature', heating: HEAT } },
      agents: { comfort: { type: 'energy', every: '1d' } },
    },
  );
  await site.release(HEAT, AGENT.writer);
  site.plant.values[HEAT] = 23.5;
  await site.advance();
  expect((await site.audit(HEAT)).map(({ reason }) => reason)).toContain(
    'changed at the device, 20 → 23.5; agents keep off for 1h',
  );
  await site.crash();
  await site.advance('59m');
  expect([rules(await site.set(HEAT, 21, AGENT)), site.plant.values[HEAT]]).toEqual([['manual_change'], 23.5]);
  await site.advance('1m');
  expect(await site.set(HEAT, 21, AGENT)).toMatchObject({ outcome: 'confirmed' });
});

test('a protection whose cause outlasts a crash keeps its point, with no fallback in between', async (context) => {
  const protections = { frost: { point: 'lobby.temperature', below: 8, write: { [FAN]: true } } };
  const site = await startSite(context, { [FAN]: { fallback: false, min_off: '10m' } }, { protections });
  site.plant.values['lobby.temperature'] = 5;
  await site.advance();
  await site.crash();
  await site.advance('1m');
  expect(site.plant.writesTo(FAN)).toEqual([true]);
  site.plant.values['lobby.temperature'] = 19;
  await site.advance();
  expect(site.plant.writesTo(FAN)).toEqual([true, false]);
});
