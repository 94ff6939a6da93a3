import { expect, test } from 'vitest';
import { marketDriver } from '../../drivers/market/driver.ts';
import { mockExchange } from '../../scripts/mock-exchange.ts';
import { ordersOf } from '../../src/agents/trading/bid.ts';
import { serveHttp } from '../support/http-server.ts';
import { startSite } from '../support/site.ts';

const GAS = { name: 'gas', pmax_mw: 2, cost_per_mwh: 100, setpoint: 'plant.gas' };
const BIOGAS = { name: 'biogas', pmax_mw: 0.3, cost_per_mwh: 40, setpoint: 'plant.biogas' };
const CONFIG = { market_endpoint: 'exchange', max_bid_mw: 2, generators: [GAS, BIOGAS] };

/** It starts at 10:00, and the period from 11:00 is due from 10:30. `market.onBid` answers in the exchange's place. */
async function start(context, config = {}, more = {}) {
  const market = { posts: 0, onBid: undefined, isDown: false, now: () => Date.parse('2027-01-04T10:00:00Z') };
  const exchange = mockExchange(3_600_000, () => market.now());
  const url = await serveHttp(context, (request, response) => {
    if (market.isDown) return response.writeHead(503).end();
    if (request.method === 'POST') market.posts++;
    return ((request.method === 'POST' && market.onBid) || exchange)(request, response);
  });
  const writers = ['operator', 'agent:t'];
  const setpoint = { min: 0, max: 2000, fallback: 0, writers };
  const site = await startSite(
    context,
    { 'plant.{gas,biogas}': setpoint, 'exchange.bid': { kind: 'action', writers } },
    {
      values: { 'plant.gas': 0, 'plant.biogas': 0, 'plant.load': 100, 'plant.sun': 500 },
      drivers: { market: marketDriver },
      devices: { plant: { driver: 'fake', id: 'plant', unit: 'kW' }, exchange: { driver: 'market', url, max_mw: 2 } },
      agents: { t: { type: 'trading', every: '15m', config: { ...CONFIG, market_endpoint: url, ...config } } },
      ...more,
    },
  );
  market.now = () => site.clock.now().wall;
  return Object.assign(site, {
    market,
    exchange,
    url,
    async quarters(count) {
      for (let passed = 0; passed < count; passed++) await site.advance('15m');
    },
    outputs: () => [site.plant.values['plant.gas'], site.plant.values['plant.biogas']],
    bids: async () => (await site.audit('exchange.bid')).map(({ writes }) => writes[0]),
    problem: () => site.operations.runtime.get('t').problem,
  });
}

const unit = { name: 'a', pMinMw: 0, pMaxMw: 2, costPerMwh: 50 };
test.for([
  ['marginal_cost', [unit], 0.5, { offers: [{ quantity_mw: 1.5, price_per_mwh: 50 }], bids: [] }],
  ['price_taker', [unit], -0.5, { offers: [{ quantity_mw: 2.5 }], bids: [] }],
  ['marginal_cost', [unit], -2, { offers: [{ quantity_mw: 2 }, { quantity_mw: 1, price_per_mwh: 50 }], bids: [] }],
  ['marginal_cost', [unit], 9, { offers: [], bids: [{ quantity_mw: 3 }] }],
  [
    'marginal_cost',
    [{ ...unit, pMinMw: 1, pMaxMw: 5, costPerMw2h: 5 }],
    0,
    {
      offers: [{ quantity_mw: 1 }, { quantity_mw: 1, price_per_mwh: 70 }, { quantity_mw: 1, price_per_mwh: 80 }],
      bids: [],
    },
  ],
])('the orders, of at most 3 MW: %s, %j, a net load of %d', ([strategy, units, loadMw, orders]) => {
  expect(ordersOf(units, loadMw, { strategy, max_bid_mw: 3 })).toEqual(orders);
});

test('it bids once, across a crash too, delivers its award, and stops with the period', async (context) => {
  const site = await start(context);
  await site.quarters(2);
  expect(await site.bids()).toMatchObject([{ outcome: 'confirmed' }]);
  await site.crash();
  await site.quarters(2);
  // The rival at 70 leaves 0.5 MW, of which the biogas takes 0.3 and the gas engine, at 100, the rest.
  expect(site.outputs()).toEqual([200, 300]);
  expect(site.operations.points('exchange.sold')[0].value).toBeCloseTo(0.5);
  expect([site.market.posts, site.problem()]).toEqual([1, undefined]);

  const again = await site.set('exchange.bid', (await site.bids())[0].requested);
  expect(again.writes[0]).toMatchObject({ outcome: 'not_sent', detail: expect.stringContaining('is open') });

  site.market.isDown = true;
  await site.quarters(3);
  expect(site.outputs()).toEqual([0, 0]);
  expect(site.problem()).toBe('no fresh reading of exchange.periods');
  expect(site.market.posts).toBe(1);
});

test('a bid whose fate is unknown is never sent again, and one whose answer is lost is confirmed', async (context) => {
  const site = await start(context);
  site.market.onBid = (request) => request.socket.destroy();
  await site.quarters(2);
  await site.crash();
  await site.quarters(2);
  expect(await site.bids()).toMatchObject([{ outcome: 'unknown' }]);
  expect([site.market.posts, ...site.outputs()]).toEqual([1, 0, 0]);

  site.market.onBid = (request) =>
    site.exchange(request, { writeHead: () => ({ end: () => request.socket.destroy() }) });
  await site.quarters(3);
  expect((await site.bids()).map(({ outcome }) => outcome).sort()).toEqual(['confirmed', 'unknown']);
  expect(site.market.posts).toBe(2);
});

test('a virtual plant bids its forecasts, and its engine makes up for the sun', async (context) => {
  const renewables = [{ point: 'plant.sun', pv: { capacity: 500, latitude: -20, longitude: 0 } }];
  const site = await start(context, { generators: [BIOGAS], load: 'plant.load', renewables, strategy: 'price_taker' });
  await site.quarters(2);
  expect([site.market.posts, site.problem()]).toEqual([0, expect.stringContaining('no bid: a forecast needs')]);
  await site.quarters(2);
  const { offers } = JSON.parse((await site.bids())[0].requested).periods[0];
  expect(offers).toEqual([{ quantity_mw: expect.any(Number) }]);
  const sunKw = 1000 * offers[0].quantity_mw - 300 + 100;
  expect(sunKw).toBeGreaterThan(300);
  expect(sunKw).toBeLessThan(500);
  expect(site.outputs()[1]).toBeCloseTo(300 + sunKw - 500, 0);
  site.plant.values['plant.sun'] = sunKw - 100;
  await site.quarters(1);
  expect([site.outputs()[1], site.problem()]).toEqual([300, 'it is 0.1 MW short of its award']);
});

test("nothing reaches an exchange without the site file's leave", async (context) => {
  const site = await start(context, {}, { agents: { t: { type: 'trading', trigger: 'manual', config: CONFIG } } });
  let strays = 0;
  const other = await serveHttp(context, (_, response) => response.end(String(++strays)));
  const add = (market_endpoint) =>
    site.operations.runtime.add({ id: 'x', settings: { type: 'trading', config: { ...CONFIG, market_endpoint } } });
  await expect(add(other)).rejects.toThrow('no device of the site file with "driver: market"');
  await expect(add(site.url)).rejects.toThrow('list "api:x" among the "writers"');

  const send = async (text) => (await site.set('exchange.bid', text)).writes[0];
  const bidOf = (quantity_mw) =>
    JSON.stringify({ periods: [{ start: '2027-01-04T11:00:00Z', offers: [{ quantity_mw }] }] });
  expect(await send(bidOf(2.5))).toMatchObject({ outcome: 'not_sent', detail: expect.stringContaining('"max_mw"') });
  expect(await send('sell')).toMatchObject({ outcome: 'not_sent', detail: expect.stringContaining('it is no bid') });
  expect(site.market.posts).toBe(0);

  site.market.onBid = (_, response) => response.writeHead(307, { location: `${other}/bids` }).end();
  expect([(await send(bidOf(1))).outcome, strays]).toEqual(['unknown', 0]);
  site.market.onBid = (_, response) => response.writeHead(422).end('too small');
  expect(await send(bidOf(1))).toMatchObject({ outcome: 'failed', detail: 'the exchange answers 422 too small' });
  site.market.onBid = undefined;
  expect([(await send(bidOf(1))).outcome, (await send(bidOf(1))).outcome]).toEqual(['confirmed', 'not_sent']);
});
