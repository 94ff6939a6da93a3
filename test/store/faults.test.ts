import { cpSync, readdirSync, readFileSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { systemClock } from '../../src/host/clock.ts';
import { Backlog } from '../../src/store/backlog.ts';
import { Store } from '../../src/store/store.ts';
import { eventually } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { keptLog, startSite } from '../support/site.ts';
import { fileIn, openFile, record, spoil } from './file.ts';

const OWED = [['a.x', { owed: true }]];
const LIMITS = { 'lobby.setpoint': { min: 16, max: 26, fallback: 21 } };
const asideIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.startsWith('corrupt-'))
    .map((name) => join(folder, name));
const reading = (x) => ({ at: { wall: Date.now(), mono: performance.now() }, values: { x } });

async function open(context, folder) {
  const { log, lines } = keptLog();
  const store = await Store.open(folder, log, true, systemClock);
  context.onTestFinished(() => store.close());
  return { store, lines };
}

async function folderWithDebt(context) {
  const folder = tempFolder(context);
  const { store } = await open(context, folder);
  store.addReading('a', reading(1));
  await store.saveRecord(record('1', { reason: 'long '.repeat(4000) }), OWED);
  await store.saveSetting('halt', true);
  await store.close();
  return folder;
}

test.for([
  ['full', 'max_page_count = 1', 'max_page_count = 100000', /full/],
  ['read-only', 'query_only = ON', 'query_only = OFF', /readonly/],
])('what a %s database does not take waits within a bound, and is written later', ([, fault, cure, message]) => {
  const file = openFile();
  const folder = { write: (work) => file.db.transaction(work)(file) };
  const lost = { readings: 0, records: 0 };
  const count = ({ readings, records }) =>
    Object.assign(lost, { readings: lost.readings + readings, records: lost.records + records });
  const backlog = new Backlog(count, { bytes: 10_000, records: 3 });
  file.db.pragma(fault);
  backlog.addRecord(record('fallback', { reason: 'x'.repeat(9000) }), OWED);
  file.intake.keepCounter('a.energy', { total: 5 });
  for (let x = 0; x < 100; x++) {
    file.intake.add('a', { at: file.clock.now(), values: { x } });
    backlog.addHistory(file.intake.take());
    backlog.addRecord(record(`${x}`, { verdict: 'rejected' }), []);
    expect(() => backlog.drain(folder)).toThrow(message);
  }
  file.db.pragma(cure);
  backlog.drain(folder);

  const kept = file.history('a.x').map(({ value }) => value);
  expect(kept.length).toBeGreaterThan(10);
  expect(kept).toEqual(Array.from({ length: 100 - lost.readings }, (_, index) => lost.readings + index));
  expect(lost).toEqual({ readings: expect.toSatisfy((readings) => readings > 50), records: 98 });
  expect(file.tables.readAudit(undefined, { from: 0 }).items.map(({ id }) => id)).toEqual(['fallback', '98', '99']);
  expect(file.tables.readCounters().get('a.energy')).toEqual({ total: 5 });
});

test('a stalled disk fails writes, and once it answers all that waited is stored once', async (context) => {
  const folder = tempFolder(context);
  const { store, lines } = await open(context, folder);
  const other = new Sqlite(fileIn(folder)).exec('BEGIN IMMEDIATE');
  store.addReading('a', reading(1));
  await Promise.all([
    expect(store.flush()).rejects.toThrow(),
    expect(store.saveRecord(record('1'), [])).rejects.toThrow(/not answered/),
  ]);
  expect(store.problem).toMatch(/not answered/);
  store.addReading('a', reading(2));
  await expect(store.flush()).rejects.toThrow();
  await expect(store.saveRecord(record('1', { verdict: 'rejected' }), [])).rejects.toThrow();

  other.close();
  await eventually(() => expect(store.problem).toBeUndefined());
  expect((await store.readHistory('a.x', { from: 0 })).items).toMatchObject([{ value: 1 }, { value: 2 }]);
  expect(await store.readRecord('1')).toMatchObject({ verdict: 'rejected' });
  expect(lines).toEqual([expect.stringMatching(/^error store: cannot write/), 'info store: writing again']);
});

test('a file that is corrupt at the start is set aside with its WAL, and its owed fallback is applied', async (context) => {
  const site = await startSite(context, LIMITS);
  await site.restart();
  await site.set('lobby.setpoint', 24);
  const disk = site.copyDisk();
  const wal = readFileSync(`${fileIn(disk)}-wal`);
  const scratch = site.copyDisk();
  const page = new Sqlite(fileIn(scratch))
    .prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'checkpoints'")
    .pluck()
    .get();
  const spoilt = readFileSync(fileIn(disk)).fill(0xee, (page - 1) * 4096, page * 4096);
  writeFileSync(fileIn(disk), spoilt);

  await site.crash({}, disk);
  await site.advance('3s');
  expect(site.plant.values['lobby.setpoint']).toBe(21);
  const [aside] = asideIn(disk);
  expect(readFileSync(fileIn(aside)).equals(spoilt)).toBe(true);
  expect(readFileSync(`${fileIn(aside)}-wal`).equals(wal)).toBe(true);
  expect(site.logged).toContainEqual(
    expect.stringMatching(/^error store: the database was corrupt.*may have been lost/),
  );

  await site.restart();
  expect(site.operations.health()).toEqual({
    status: 'degraded',
    problems: [expect.stringMatching(/corrupt.*may have been lost/)],
  });
  rmSync(aside, { recursive: true });
  await site.operations.flush();
  expect(site.operations.health()).toEqual({ status: 'ok' });
});

test('corruption that is found later is set aside too, and the store carries on', async (context) => {
  const folder = await folderWithDebt(context);
  spoil(fileIn(folder), 'audit');
  const { store } = await open(context, folder);
  expect(asideIn(folder)).toEqual([]);
  await store.saveSetting('late', 1);
  await store.saveRecord(record('2'), []);

  expect(statSync(`${fileIn(asideIn(folder)[0])}-wal`).size).toBeGreaterThan(0);
  expect([...(await store.readPointStates('live'))]).toEqual(OWED);
  expect([await store.readSetting('halt'), await store.readSetting('late')]).toEqual([true, 1]);
  expect(await store.readRecord('2')).toMatchObject({ id: '2' });
  expect([store.problem, store.report.troubles()]).toEqual([undefined, [expect.stringContaining('set aside')]]);
});

test('a file that is cut short gives up what it still holds', async (context) => {
  const folder = await folderWithDebt(context);
  truncateSync(fileIn(folder), statSync(fileIn(folder)).size - 4096);
  const { store } = await open(context, folder);
  expect([...(await store.readPointStates('live'))]).toEqual(OWED);
  expect(asideIn(folder)).toHaveLength(1);
});

test('a file that is no database at all is set aside as it is', async (context) => {
  const folder = tempFolder(context);
  writeFileSync(fileIn(folder), 'x'.repeat(5000));
  const { store } = await open(context, folder);
  await store.saveRecord(record('1'), []);
  expect(readFileSync(fileIn(asideIn(folder)[0]), 'utf8')).toBe('x'.repeat(5000));
});

test('a power cut while a file is being set aside loses nothing that was carried over', async (context) => {
  const folder = await folderWithDebt(context);
  renameSync(fileIn(folder), `${fileIn(folder)}.new`);
  const { store } = await open(context, folder);
  expect([...(await store.readPointStates('live'))]).toEqual(OWED);
});

test('a newer file is refused untouched, with the WAL that a crash left', async (context) => {
  const [folder, crashed] = [await folderWithDebt(context), tempFolder(context)];
  const db = new Sqlite(fileIn(folder)).exec('PRAGMA journal_mode = WAL; PRAGMA user_version = 999');
  cpSync(folder, crashed, { recursive: true });
  db.close();
  const contents = () => ['', '-wal'].map((suffix) => readFileSync(fileIn(crashed) + suffix, 'hex'));
  const before = contents();
  await expect(open(context, crashed)).rejects.toThrow(/install a newer/);
  expect(contents()).toEqual(before);
});
