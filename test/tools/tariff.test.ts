import { expect, test } from 'vitest';
import { startSite } from '../support/site.ts';

test("read_tariff gives each change of price by the site's clock, and null for a rate that is not given", async (context) => {
  const tariff = { price_per_kwh: 0.1, periods: [{ price_per_kwh: 0.3, weekly: { mon: ['16:10-21:00'] } }] };
  const site = await startSite(context, {}, { site: { id: 'test', timezone: 'Asia/Kolkata' }, tariff });
  const call = () => site.operations.runtime.callTool('read_tariff', {}, 'test', context.signal);
  const { prices, carbon_kg_per_kwh } = await call();
  expect(prices.map(({ from, price_per_kwh }) => `${from.slice(11, 16)} ${price_per_kwh}`)).toEqual([
    '10:00 0.1',
    '10:40 0.3',
    '15:30 0.1',
  ]);
  expect(carbon_kg_per_kwh).toBeNull();
  await site.reload({ tariff: undefined });
  await expect(call()).rejects.toThrow('no "tariff"');
});
