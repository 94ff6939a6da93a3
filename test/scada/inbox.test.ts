import { expect, test } from 'vitest';
import { z } from 'zod';
import { virtualClock } from '../../src/core/clock.ts';
import { Inbox } from '../../src/scada/inbox.ts';
import { Store } from '../../src/store/store.ts';
import { tempFolder } from '../support/folder.ts';
import { bytesOf } from '../support/mosquitto.ts';
import { keptLog } from '../support/site.ts';

const clock = virtualClock(Date.parse('2027-01-04T10:00:00Z'));
const NOTE = { id: 'n1', expires: '2027-01-04T11:05:00+01:00', text: 'closed' };

async function openInbox(context, folder = tempFolder(context)) {
  const { log } = keptLog();
  const store = await Store.open(folder, log, false, clock);
  context.onTestFinished(() => store.close());
  const inbox = new Inbox(store, clock, log);
  const handled = [];
  inbox.on('note', z.strictObject({ text: z.string() }), async (request, { writer }) => ({
    count: handled.push({ ...request, writer }),
  }));
  return { inbox, store, folder, handled, send: (message) => inbox.receive('note', bytesOf(message), false) };
}

test('a repeated id gets the first reply, at once and after a restart', async (context) => {
  const first = await openInbox(context);
  const reply = { id: 'n1', result: { count: 1 } };
  expect(await Promise.all([first.send(NOTE), first.send(NOTE)])).toEqual([reply, reply]);
  expect(first.handled).toEqual([{ text: 'closed', writer: 'scada' }]);
  await first.store.close();

  const second = await openInbox(context, first.folder);
  expect(await second.send(NOTE)).toEqual(reply);
  expect(second.handled).toEqual([]);
});

test('a request that is expired, malformed or too large is refused with the reason', async (context) => {
  const { send, handled } = await openInbox(context);
  for (const [message, id, reason] of [
    [{ ...NOTE, expires: '2027-01-04T09:59:59Z' }, 'n1', 'it expired at'],
    [{ ...NOTE, expires: undefined }, 'n1', 'expires: expected a time'],
    [{ ...NOTE, text: 7 }, 'n1', 'text: '],
    [{ ...NOTE, id: undefined }, null, 'id: expected'],
    ['{"id":', null, 'not JSON'],
    [{ ...NOTE, text: 'x'.repeat(70_000) }, null, 'over the limit'],
  ]) {
    expect(await send(message)).toEqual({ id, error: expect.stringContaining(reason) });
  }
  expect(handled).toEqual([]);
});

test('a request that finds 100 under way is refused at once, and is taken when it comes again', async (context) => {
  const { send, handled } = await openInbox(context);
  const underWay = Array.from({ length: 100 }, (_, index) => send({ ...NOTE, id: `first${index}` }));
  expect(await send(NOTE)).toEqual({ id: 'n1', error: '100 requests are under way' });
  expect(handled).toEqual([]);
  await Promise.all(underWay);
  expect(await send(NOTE)).toEqual({ id: 'n1', result: { count: 101 } });
});
