import { join } from 'node:path';
import { expect, test } from 'vitest';
import { virtualClock } from '../../src/core/clock.ts';
import { compactor } from '../../src/store/compaction.ts';
import { openForWriting, tablesOf } from '../../src/store/database.ts';
import { Intake } from '../../src/store/intake.ts';
import { capOutbox } from '../../src/store/outbox.ts';
import { Store } from '../../src/store/store.ts';
import { tempFolder } from '../support/folder.ts';
import { keptLog } from '../support/site.ts';

/** Each flush holds a message of each of two devices. */
function outbox(context) {
  const db = openForWriting(join(tempFolder(context), 'test.db'), false);
  context.onTestFinished(() => db.close());
  const tables = tablesOf(db);
  const intake = new Intake(virtualClock(0), () => undefined);
  let last = 0;
  function flush(owedFrom, devices = ['a', 'b']) {
    for (const device of devices)
      intake.add(device, { at: { wall: ++last, mono: last }, values: { power: last } }, { number: last, seq: last });
    const state = { last, channels: { json: { owed: owedFrom ? [[owedFrom, last]] : [], dropped: 0 } } };
    const taken = { ...intake.take(), outbox: state };
    for (const store of [tables.appendHistory, tables.markOutbox]) store(taken);
  }
  return {
    ...{ db, tables, flush, ...compactor(db) },
    numbers: (...span) => tables.readTelemetry(span).messages.map(({ number }) => number),
    batches: () => db.prepare('SELECT count(*) FROM batches').pluck().get(),
  };
}

test('batches outlast their compaction until they are delivered, and history shows each sample once', (context) => {
  const { tables, flush, round, sweep, isDue, numbers, batches } = outbox(context);
  for (const owedFrom of [undefined, 4, 4, 4]) flush(owedFrom);
  Array.from(round());
  expect([batches(), isDue(1), numbers(4, 7)]).toEqual([6, false, [4, 5, 6, 7]]);
  expect(tables.readHistory('a.power', { from: 0 }).items.map(({ value }) => value)).toEqual([1, 3, 5, 7]);
  expect(tables.readTelemetry([8, 20]).through).toBe(8);

  flush(7, []);
  Array.from(sweep());
  expect([batches(), numbers(7, 8)]).toEqual([2, [7, 8]]);
  flush(undefined);
  Array.from(sweep());
  expect([batches(), tables.readOutbox().last]).toEqual([2, 10]);
});

test('a backlog over its share of the disk gives up its oldest', (context) => {
  const { db, tables, flush, round, numbers } = outbox(context);
  for (let count = 0; count < 4; count++) flush(1);
  const bytes = db.prepare('SELECT sum(bytes) FROM batches WHERE seq > 4').pluck().get();
  capOutbox(db, bytes);
  Array.from(round());
  expect([tables.readFirstKept(), numbers(1, 8)]).toEqual([5, [5, 6, 7, 8]]);
});

/** A site that reports by exception to a broker that is down. `poll` flushes 200 kB, with or without a message. */
async function quietSite(context) {
  const clock = virtualClock(0);
  const store = await Store.open(tempFolder(context), keptLog().log, true, clock);
  context.onTestFinished(() => store.close());
  let last = 0;
  store.outbox = () => ({ last, channels: { json: { owed: [[1, last]], dropped: 0 } } });
  async function poll(isNews) {
    const reading = { at: clock.now(), values: { text: 'x'.repeat(200_000) } };
    store.addReading('a', reading, isNews ? { number: ++last, seq: last } : undefined);
    await store.flush();
  }
  return { store, poll };
}

test('the polls between messages count towards its share, since it holds them back too', async (context) => {
  const { store, poll } = await quietSite(context);
  store.retain({ rawMs: 1e9, rollupsMs: 1e9, maxBytes: 10e6 });
  await poll(true);
  for (let count = 0; count < 10; count++) await poll(false);
  expect(await store.readTelemetry([1, 1])).toMatchObject({ messages: [{ seq: 1 }] });
  for (let count = 0; count < 20; count++) await poll(false);
  expect(store.firstKept).toBe(2);
});

test('messages that lie far apart come in several pages, so that no read holds up a commit', async (context) => {
  const { store, poll } = await quietSite(context);
  for (let count = 0; count < 30; count++) await poll(count % 3 === 0);
  const pages = [];
  for (let from = 1; from <= 10; from = pages.at(-1).through + 1) pages.push(await store.readTelemetry([from, 10]));
  expect(pages.flatMap(({ messages }) => messages.map(({ seq }) => seq))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  expect(pages.length).toBeGreaterThan(2);
});
