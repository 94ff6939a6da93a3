import { z } from 'zod';
import { isoTime } from '../core/clock.ts';
import { HOUR, MINUTE } from '../core/duration.ts';
import { Failure } from '../core/errors.ts';
import { priceAt } from '../core/tariff.ts';
import { defineTool, siteOf } from './tool.ts';

const figure = z.number().nullable();

export const readTariff = defineTool({
  name: 'read_tariff',
  description: "Gives the price of electricity now and each change of it ahead, with the tariff's other rates.",
  input: z.strictObject({ hours: z.int().min(0).max(48).default(24).describe('how far ahead') }),
  output: z.object({
    prices: z.array(z.object({ from: z.string(), price_per_kwh: z.number() })).describe('the first holds now'),
    demand_per_kw: z.number(),
    fuel_price_per_kwh: figure,
    carbon_kg_per_kwh: figure,
    fuel_carbon_kg_per_kwh: figure,
    carbon_price_per_kg: z.number(),
  }),
  run({ hours }, context) {
    const site = siteOf(context);
    const { tariff, timezone } = site.facts();
    if (!tariff) throw new Failure('the site file has no "tariff"');
    const start = Math.floor(site.now().wall / MINUTE) * MINUTE;
    const prices: { from: string; price_per_kwh: number }[] = [];
    for (let at = start; at <= start + hours * HOUR; at += MINUTE) {
      const price_per_kwh = priceAt(tariff, timezone, at);
      if (price_per_kwh !== prices.at(-1)?.price_per_kwh) prices.push({ from: isoTime(at), price_per_kwh });
    }
    return { fuel_price_per_kwh: null, carbon_kg_per_kwh: null, fuel_carbon_kg_per_kwh: null, ...tariff, prices };
  },
});
