import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { DAY, HOUR } from '../../src/core/duration.ts';
import { systemClock } from '../../src/host/clock.ts';
import { FORMAT_VERSION, migrate } from '../../src/store/migrations.ts';
import { Store } from '../../src/store/store.ts';
import { eventually } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { keptLog } from '../support/site.ts';
import { fileIn, openFile, record, steppingClock } from './file.ts';

const open = (folder) => Store.open(folder, keptLog().log, true, systemClock);
const at = (wall) => ({ wall, mono: wall });

test('history comes back exactly after a restart, with its qualities', async (context) => {
  const folder = tempFolder(context);
  const first = await open(folder);
  first.addReading('a', { at: at(1000), values: { x: 0.1 + 0.2, name: '"; DROP TABLE history' } });
  first.addReading('a', { at: at(2000), values: { name: 'b' }, bad: { x: 'timeout' } });
  first.addReading('a', { at: at(3000), values: {}, stale: { x: 5 } });
  first.addReading('b', { at: at(3000), values: { x: 9 } });
  await first.close();

  const store = await open(folder);
  expect((await store.readHistory('a.x', { from: 0 })).items).toEqual([
    { time: '1970-01-01T00:00:01.000Z', value: 0.1 + 0.2, quality: 'good' },
    { time: '1970-01-01T00:00:02.000Z', value: null, quality: 'bad', reason: 'timeout' },
    { time: '1970-01-01T00:00:03.000Z', value: null, quality: 'stale' },
  ]);
  expect((await store.readHistory('a.name', { from: 2000 })).items).toMatchObject([{ value: 'b' }]);
  await store.close();
});

test('200 points each second make six history commits a minute, and an intent does not wait for one', async (context) => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  context.onTestFinished(() => vi.useRealTimers());
  const folder = tempFolder(context);
  const clock = steppingClock();
  const store = await Store.open(folder, keptLog().log, true, clock);
  const db = new Sqlite(fileIn(folder), { readonly: true });
  // This changes with each commit of another connection.
  const version = () => db.pragma('data_version', { simple: true });
  const versions = new Set([version()]);
  const values = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`p${index}`, index]));
  for (let second = 0; second < 60; second++) {
    for (let device = 0; device < 10; device++) store.addReading(`d${device}`, { at: clock.now(), values });
    clock.advance(1000);
    vi.advanceTimersByTime(1000);
    await store.readCounters();
    versions.add(version());
  }
  expect(versions.size - 1).toBe(6);
  expect(db.prepare('SELECT count(DISTINCT ran_ms), sum(count) FROM batches').raw().get()).toEqual([6, 200 * 60]);
  await store.saveRecord(record('intent'), []);
  expect(db.prepare('SELECT id FROM audit').pluck().all()).toEqual(['intent']);
  db.close();
  await store.close();
});

test('the store compacts by itself, takes up a new retention at once, and logs its drops once', async (context) => {
  const folder = tempFolder(context);
  const clock = steppingClock();
  const { log, lines } = keptLog();
  const store = await Store.open(folder, log, true, clock);
  const db = new Sqlite(fileIn(folder), { readonly: true });
  for (let x = 1; x <= 6; x++) {
    store.addReading('a', { at: clock.now(), values: { x } });
    clock.advance(HOUR);
    await store.flush();
    if (x % 2 === 0) await eventually(() => expect(db.prepare('SELECT count(*) FROM batches').pluck().get()).toBe(0));
  }
  store.retain({ rawMs: HOUR, rollupsMs: DAY, maxBytes: 1e9 });
  await eventually(() => expect(store.report.pruned).toEqual({ samples: 4, rollups: 0, records: 0 }));
  expect((await store.readHistory('a.x', { from: 0 })).items).toMatchObject([{ value: 5 }, { value: 6 }]);
  expect(lines).toEqual([expect.stringMatching(/^info store: dropping the oldest raw history.*keep_raw/)]);
  db.close();
  await store.close();
});

test('a second daemon on one data folder is refused', async (context) => {
  const folder = tempFolder(context);
  const store = await open(folder);
  await expect(open(folder)).rejects.toThrow(/another gridwarden is using/);
  await store.close();
});

test.for([
  [
    'a newer format',
    `PRAGMA application_id = ${0x4757646e}; PRAGMA user_version = ${FORMAT_VERSION + 1}; CREATE TABLE t (x)`,
    /install a newer/,
  ],
  ["another program's database", 'CREATE TABLE t (x)', /not a gridwarden database/],
])('a file with %s is refused, and left untouched', async ([, sql, message], context) => {
  const folder = tempFolder(context);
  const file = join(folder, 'gridwarden.db');
  new Sqlite(file).exec(sql).close();
  const before = readFileSync(file);
  await expect(open(folder)).rejects.toThrow(message);
  expect(readFileSync(file)).toEqual(before);
});

test('migrations carry data forward, and one that fails changes nothing', () => {
  const db = new Sqlite(':memory:');
  const steps = ['CREATE TABLE t (x); INSERT INTO t VALUES (1)', 'ALTER TABLE t ADD y DEFAULT 2'];
  migrate(db, steps.slice(0, 1));
  expect(() => migrate(db, [...steps, 'not sql'])).toThrow();
  expect([db.pragma('user_version', { simple: true }), db.prepare('SELECT * FROM t').all()]).toEqual([1, [{ x: 1 }]]);
  migrate(db, steps);
  expect([db.pragma('user_version', { simple: true }), db.prepare('SELECT * FROM t').all()]).toEqual([
    2,
    [{ x: 1, y: 2 }],
  ]);
});

test('a write that fails is reported, and the report clears with the next that works', async (context) => {
  const folder = tempFolder(context);
  const store = await open(folder);
  const db = new Sqlite(join(folder, 'gridwarden.db'));
  const save = () => store.saveAgent('a', { saved_at: 1, state: '{}' });
  db.exec("CREATE TRIGGER broken BEFORE INSERT ON agent_state BEGIN SELECT RAISE(FAIL, 'disk is full'); END");
  await expect(save()).rejects.toThrow('disk is full');
  expect(store.problem).toBe('disk is full');
  db.exec('DROP TRIGGER broken').close();
  await save();
  expect(store.problem).toBeUndefined();
  await store.close();
});

test('a week of daily checkpoints is kept, and every named one', () => {
  const { tables } = openFile();
  const save = (name, automatic) => tables.saveCheckpoint('a', { name, automatic, saved_at: 0, state: '{}' });
  save('mine', false);
  for (let day = 1; day <= 9; day++) save(`${day}`, true);
  expect(tables.readCheckpoints('a').map(({ name }) => name)).toEqual(['9', '8', '7', '6', '5', '4', '3', 'mine']);
});
