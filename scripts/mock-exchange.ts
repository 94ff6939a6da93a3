// A SIMULATED exchange for one account, which speaks the protocol of docs/grid-agents.md and clears with
// market_clearing. Usage: node scripts/mock-exchange.ts [PORT] [PERIOD]
import { createServer, type RequestListener } from 'node:http';
import { json } from 'node:stream/consumers';
import { isoTime } from '../src/core/clock.ts';
import { parseDuration } from '../src/core/duration.ts';
import { type Bid, bidSchema, type Period } from '../src/core/market.ts';
import { marketClearingTool } from '../src/tools/grid/market-clearing.ts';

/** The others in the market: 10 MW of demand, and supply at 70 and at 120. */
const OTHERS = {
  offers: [
    { name: 'cheap', quantity_mw: 9.5, price_per_mwh: 70 },
    { name: 'dear', quantity_mw: 100, price_per_mwh: 120 },
  ],
  bids: [{ name: 'demand', quantity_mw: 10 }],
};

type Orders = Bid['periods'][number];

async function awardOf({ offers, bids }: Orders): Promise<Period['award']> {
  const name = 'account';
  const input = marketClearingTool.input.parse({
    offers: [...OTHERS.offers, ...offers.map((order) => ({ name, ...order }))],
    bids: [...OTHERS.bids, ...bids.map((order) => ({ name, ...order }))],
  });
  const cleared = await marketClearingTool.run(input, {
    site: undefined,
    services: undefined,
    data: {},
    signal: AbortSignal.timeout(1000),
  });
  const own = (side: typeof cleared.offers = []): number =>
    side.reduce((total, order) => total + (order.name === name ? order.cleared_mw : 0), 0);
  return { sold_mw: own(cleared.offers) - own(cleared.bids), price_per_mwh: cleared.price_per_mwh ?? null };
}

/** It lists the period that is running and the next, which closes and clears as it starts. */
export function mockExchange(periodMs: number, now: () => number): RequestListener {
  const book = new Map<string, Orders>();
  async function period(at: number): Promise<Period> {
    const start = isoTime(at);
    const orders = book.get(start);
    const award = orders && at <= now() ? await awardOf(orders) : null;
    return { start, end: isoTime(at + periodMs), closes: start, has_bid: orders !== undefined, award };
  }
  return async (request, response) => {
    const reply = (status: number, body: unknown): void => void response.writeHead(status).end(JSON.stringify(body));
    const running = now() - (now() % periodMs);
    const route = `${request.method} ${request.url}`;
    if (route === 'GET /periods')
      return reply(200, { periods: [await period(running), await period(running + periodMs)] });
    if (route !== 'POST /bids') return reply(404, { error: 'no such route' });
    const [orders, more] = bidSchema.safeParse(await json(request).catch(() => undefined)).data?.periods ?? [];
    if (more || orders?.start !== isoTime(running + periodMs)) return reply(422, { error: 'not for the open period' });
    if (book.has(orders.start)) return reply(409, { error: 'the period has a bid' });
    book.set(orders.start, orders);
    reply(201, {});
  };
}

if (process.argv[1] === import.meta.filename) {
  const [port = '8099', period = '1m'] = process.argv.slice(2);
  const periodMs = parseDuration(period);
  if (!periodMs) throw new Error(`expected a period such as 15m, not "${period}"`);
  createServer(mockExchange(periodMs, Date.now)).listen(Number(port), '127.0.0.1', () =>
    console.log(`A simulated exchange, with periods of ${period}, is at http://127.0.0.1:${port}`),
  );
}
