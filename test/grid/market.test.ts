import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clearAuction } from '../../src/grid/market/auction.ts';
import { callTool, fileAt } from '../support/call-tool.ts';
import { needData } from '../support/needs.ts';

const orders = (text) =>
  text.split(' ').map((name) => {
    const [quantity_mw, price_per_mwh, bus] = name.split(/[@/]/).map(Number);
    return { name, quantity_mw, price_per_mwh, bus };
  });
const fills = (awards) => awards.map(({ cleared_mw }) => cleared_mw);
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));
const total = (values) => values.reduce((a, b) => a + b, 0);

test.for([
  ['a part-filled offer sets the price', '10@20 10@30', '15@50', 30, [10, 5], [15]],
  ['a part-filled bid sets the price', '10@20', '6@50 8@40', 40, [10], [6, 4]],
  ['ties are filled in proportion', '30@20 10@20', '20@50', 20, [15, 5], [20]],
  ['the middle of the prices that clear', '10@20 10@40', '10@50 10@10', 30, [10, 0], [10, 0]],
  ['equal prices trade', '10@-5', '4@-5', -5, [4], [4]],
  ['rounding sets no price', '0.1@10 0.2@10 1@90', '0.3@50', 30, [0.1, 0.2, 0], [0.3]],
  ['a price taker goes first', '5 10@20', '8@50', 20, [5, 3], [8]],
  ['a load beyond all supply pays the dearest offer', '5@10 5@20', '30', 20, [5, 5], [10]],
  ['no trade has no price', '10@50', '10@20', null, [0], [0]],
])('%s', async ([, offers, bids, price, sold, bought]) => {
  const result = await callTool('market_clearing', { offers: orders(offers), bids: orders(bids) });
  expect([result.price_per_mwh, fills(result.offers), fills(result.bids)]).toEqual([price, sold, bought]);
});

test('at the price, sales equal purchases and nobody would rather trade more or less', () => {
  const side = fc.array(fc.record({ quantityMw: fc.nat(9), pricePerMwh: fc.integer({ min: -3, max: 6 }) }));
  const check = (offers, bids) => {
    const { pricePerMwh: price, offersMw, bidsMw, volumeMw } = clearAuction(offers, bids);
    expect([total(offersMw), total(bidsMw)]).toEqual(near([volumeMw, volumeMw], 9));
    if (price === undefined) return;
    for (const [own, mw, sign] of [
      [offers, offersMw, 1],
      [bids, bidsMw, -1],
    ])
      for (const [index, { quantityMw, pricePerMwh }] of own.entries())
        if (pricePerMwh !== price) expect(mw[index]).toBeCloseTo(sign * (price - pricePerMwh) > 0 ? quantityMw : 0, 9);
  };
  fc.assert(fc.property(side, side, check), { seed: 1, numRuns: 300 });
});

const onPjm = (context, input) =>
  callTool('market_clearing', input, { network: fileAt(needData(context, 'grid/pglib/pglib_opf_case5_pjm.m')) });
const PJM_PRICES = near([16.977, 26.384, 30, 39.943, 10], 3);
const prices = ({ buses }) => buses.map(({ price_per_mwh }) => price_per_mwh);

test("5_pjm's nodal prices, from its generators or from the same as offers", async (context) => {
  const own = await onPjm(context, {});
  expect(prices(own)).toEqual(PJM_PRICES);
  expect(own).toMatchObject({ cleared_mw: expect.closeTo(1000, 4), congested_branches: [6] });
  expect(fills(own.offers)[3]).toBe(0);
  const offered = await onPjm(context, { offers: orders('40@14/1 170@15/1 520@30/3 200@40/4 400@10/5 200@10/5') });
  expect(prices(offered)).toEqual(PJM_PRICES);
  expect(fills(offered.offers).slice(4)).toEqual(
    near(
      [2 / 3, 1 / 3].map((share) => share * fills(own.offers)[4]),
      4,
    ),
  );
});

test('the same bid clears at a cheap bus and not at a dear one', async (context) => {
  expect(fills((await onPjm(context, { bids: orders('20@25/5 20@25/4') })).bids)).toEqual(near([20, 0], 4));
});

test('too few offers for the load say so, and an order needs a bus that exists', async (context) => {
  const short = await onPjm(context, { offers: orders('100@10/5') });
  expect(short).toEqual({ converged: false, reason: expect.stringContaining('can give 100 MW'), warnings: [] });
  await expect(onPjm(context, { bids: orders('1@1/9') })).rejects.toThrow('bus 9');
  await expect(onPjm(context, { bids: orders('1@1') })).rejects.toThrow('needs a "bus"');
});

test('demand at any price that goes unserved is a warning', async () => {
  const clear = (quantity_mw) =>
    callTool('market_clearing', { offers: orders('10@20'), bids: [{ name: 'town', quantity_mw }] });
  expect((await clear(14)).warnings).toEqual(['the offers fall 4 MW short of the bids that take any price']);
  expect((await clear(10)).warnings).toEqual([]);
});
