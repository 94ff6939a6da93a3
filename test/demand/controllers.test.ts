import { expect, test } from 'vitest';
import { MINUTE } from '../../src/core/duration.ts';
import { capSchema, eventSchema } from '../../src/demand/request.ts';
import { startSite } from '../support/site.ts';

const ZONES = ['store', 'office', 'server'];
const OUTDOOR_C = 30;

/** Three cooled zones from midnight on a Monday. Each drifts towards the outdoors, and its plant holds its setpoint. */
async function start(context, controller) {
  const points = ZONES.flatMap((id) => [
    [`${id}.temperature`, 24],
    [`${id}.cooling`, 26],
  ]);
  const zone = (id) => ({ temperature: `${id}.temperature`, cooling: `${id}.cooling`, occupied: 'day' });
  const site = await startSite(
    context,
    { '*.cooling': { min: 20, max: 32, fallback: 26, writers: ['agent:comfort'] } },
    {
      start: Date.parse('2027-07-05T00:00Z'),
      values: { ...Object.fromEntries(points), 'meter.power': 5, 'roof.temperature': OUTDOOR_C },
      devices: Object.fromEntries(
        [...ZONES, 'roof', 'meter'].map((id) => [id, { driver: 'fake', id, unit: id === 'meter' ? 'kW' : 'degC' }]),
      ),
      schedules: { day: { weekly: { 'mon-sun': ['06:00-22:00'] } } },
      zones: Object.fromEntries(ZONES.map((id) => [id, zone(id)])),
      weather: { sensors: { temperature: 'roof.temperature' } },
      agents: { comfort: { type: 'energy', config: { controller, step_c: 0.1 } } },
      demand: { meter: 'meter.power', exempt: ['server'], precondition_k: 1 },
    },
  );
  const { values } = site.plant;
  async function quarter() {
    let kw = 5;
    for (const id of ZONES) {
      const air = values[`${id}.temperature`];
      const floating = air + 0.1 * (OUTDOOR_C - air);
      values[`${id}.temperature`] = Math.max(floating - 1.5, Math.min(floating, values[`${id}.cooling`]));
      kw += 10 * (floating - values[`${id}.temperature`]);
    }
    values['meter.power'] = kw;
    await site.advance('15m');
    return { kw, ...Object.fromEntries(ZONES.map((id) => [id, values[`${id}.cooling`]])) };
  }
  return Object.assign(site, {
    async hours(count) {
      const seen = [];
      while (seen.length < count * 4) seen.push(await quarter());
      return seen;
    },
    place: (schema, wish) => site.operations.demand.place(schema.parse(wish), { writer: 'operator' }),
  });
}

test.for([
  ['rule', 9, undefined],
  ['mpc', 57, ZONES.length],
])('%s prepares for an event, sheds, returns in turn and holds a cap', { timeout: 120_000 }, async (row, context) => {
  const [controller, hoursToNine, plannedZones] = row;
  const site = await start(context, controller);
  const usual = (await site.hours(hoursToNine)).at(-1);

  await site.place(eventSchema, { from: '12:00', to: '13:00' });
  const prepared = (await site.hours(3)).at(-3);
  expect(prepared.office).toBeLessThan(usual.office - 0.5);
  const during = await site.hours(1);
  expect(Math.max(...during.map(({ kw }) => kw))).toBeLessThan(0.8 * usual.kw);
  expect(during.at(-1).office).toBeGreaterThan(27);
  const { items } = await site.operations.decisions('comfort', { since: 30 * MINUTE });
  expect(items[0].inputs.demand).toMatch(/^event/);
  expect(items[0].inputs.planned_zones).toBe(plannedZones);

  const after = await site.hours(5);
  const [store, office] = ['store', 'office'].map((id) => after.findIndex((seen) => seen[id] <= 26));
  expect(office).toBeGreaterThan(0);
  expect(store).toBeGreaterThan(office);

  const kw = 0.9 * usual.kw;
  await site.place(capSchema, { kw, for: '3h' });
  const capped = await site.hours(3);
  // Feedback corrects an excess only after it has shown, so it is the hour's mean that must hold.
  for (const hour of [0, 4, 8].map((first) => capped.slice(first, first + 4)))
    expect(hour.reduce((sum, seen) => sum + seen.kw, 0) / 4).toBeLessThan(kw);
  expect(Math.max(...[...during, ...after, ...capped].map(({ server }) => server))).toBeLessThanOrEqual(26);
});
