import { join } from 'node:path';
import { expect, test } from 'vitest';
import { virtualClock } from '../../src/core/clock.ts';
import { compactor } from '../../src/store/compaction.ts';
import { openForWriting, tablesOf } from '../../src/store/database.ts';
import { Intake } from '../../src/store/intake.ts';
import { capOutbox } from '../../src/store/outbox.ts';
import { tempFolder } from '../support/folder.ts';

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
