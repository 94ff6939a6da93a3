// The driver contract, as far as suite.ts cannot ask it: a bid is text, and an exchange takes one for each period.
import { expect, test } from 'vitest';
import { marketDriver } from '../../drivers/market/driver.ts';
import { mockExchange } from '../../scripts/mock-exchange.ts';
import { serveHttp } from '../support/http-server.ts';
import { openBench } from './bench.ts';

/** So long that no period ends during a test. */
const PERIOD_MS = 1e12;

async function start(context) {
  const peer = { posts: 0, isDown: false, onBid: undefined };
  const exchange = mockExchange(PERIOD_MS, Date.now);
  const url = await serveHttp(context, (request, response) => {
    if (peer.isDown) return request.socket.destroy();
    if (request.method !== 'POST') return exchange(request, response);
    peer.posts++;
    return (peer.onBid ?? exchange)(request, response);
  });
  const { account, close } = openBench(context, marketDriver, { account: { url, max_mw: 2 } });
  const [, { start }] = JSON.parse((await account.poll()).periods).periods;
  return { peer, url, account, close, bid: JSON.stringify({ periods: [{ start, offers: [{ quantity_mw: 1 }] }] }) };
}

test('nothing leaves against an objection or in an outage, and a bid is read back before it is confirmed', async (context) => {
  const { peer, url, account, bid } = await start(context);
  expect(await account.write('bid', bid, () => 'halted')).toEqual({ outcome: 'not_sent', detail: 'halted' });
  peer.isDown = true;
  expect((await account.poll()).sold).toEqual({ bad: 'offline' });
  expect(account).toMatchObject({ state: 'down', cause: expect.stringContaining(url) });
  expect((await account.write('bid', bid)).outcome).toBe('not_sent');
  peer.isDown = false;
  expect(await account.write('bid', bid)).toEqual({ outcome: 'confirmed' });
  expect([account.latest.bid, account.state, peer.posts]).toEqual([bid, 'up', 1]);
});

test('closing settles a pending bid, sends nothing more and is no outage', async (context) => {
  const { peer, account, close, bid } = await start(context);
  peer.onBid = close;
  expect((await account.write('bid', bid)).outcome).toBe('unknown');
  expect((await account.write('bid', bid)).outcome).toBe('not_sent');
  expect([account.state, peer.posts]).toEqual(['up', 1]);
});
