import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/core/duration.ts';
import { fileIn, openFile } from '../store/file.ts';
import { eventually, siteOnDisk } from '../support/cli.ts';
import { SETPOINT, startThermostat } from './thermostat.ts';

const TEMPERATURE = 'lobby.temperature';

function smallDisk(context) {
  const path = mkdtempSync(join(tmpdir(), 'gridwarden-disk-'));
  context.onTestFinished(() => {
    spawnSync('umount', ['--lazy', path]);
    rmSync(path, { recursive: true });
  });
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', path]).status !== 0) {
    context.skip('mounting a tmpfs needs root, with leave to mount');
  }
  const remount = (how) => expect(spawnSync('mount', ['-o', `remount,${how}`, path]).status).toBe(0);
  const filler = join(path, 'filler');
  return {
    path,
    full: {
      begin: () => expect(() => writeFileSync(filler, Buffer.alloc(5e6))).toThrow(/ENOSPC/),
      end: () => rmSync(filler),
    },
    'read-only': { begin: () => remount('ro'), end: () => remount('rw') },
  };
}

async function thermostatSite(context, more = {}) {
  const thermostat = await startThermostat(context);
  const site = siteOnDisk(context, { ...thermostat.document, http: { listen: '127.0.0.1:0' }, ...more });
  async function run() {
    const daemon = await site.run();
    const health = async () => (await fetch(/http:\S+\/health/.exec(daemon.stderr)[0])).json();
    return Object.assign(daemon, { health });
  }
  const set = (value) =>
    eventually(async () => expect(await site.json('set', SETPOINT, value)).toMatchObject({ outcome: 'confirmed' }));
  return { ...site, thermostat, run, set };
}

const failing = (why) => ({ status: 'failing', problems: expect.arrayContaining([expect.stringMatching(why)]) });

test('a full disk stops commands, not polls or fallbacks, and heals with nothing lost', async (context) => {
  const disk = smallDisk(context);
  const site = await thermostatSite(context, { data_dir: disk.path });
  const daemon = await site.run();
  await site.set('22');
  disk.full.begin();
  const filledAt = new Date().toISOString();
  expect(await site.json('set', SETPOINT, '23')).toMatchObject({ verdict: 'rejected', findings: [{ rule: 'store' }] });
  expect(await daemon.health()).toEqual(failing(/^store: .*full/));
  await site.cli('release', SETPOINT);
  await eventually(async () => expect(await site.thermostat.written()).toEqual([220, 180]));
  const rescue = await site.cli('backup', join(site.folder, 'rescue.db'));
  expect(rescue).toMatchObject({ code: 0, stderr: expect.stringContaining('warning') });

  const freedAt = new Date().toISOString();
  disk.full.end();
  await eventually(async () => expect(await daemon.health()).toEqual({ status: 'ok' }));
  await site.set('24');
  const history = await site.json('history', TEMPERATURE);
  expect(history.filter(({ time }) => time > filledAt && time < freedAt)).not.toEqual([]);
  expect(await site.json('audit')).toContainEqual(expect.objectContaining({ cause: 'fallback', outcome: 'confirmed' }));
});

test.for([
  ['full', 'with its WAL', /^store: .*(full|I\/O)/],
  ['full', 'in WAL mode with no WAL', /^store: .*(full|I\/O)/],
  ['read-only', 'with its WAL', /^store: .*read-only/],
  ['read-only', 'in WAL mode with no WAL', /^store: .*read-only/],
])(
  'a start on a %s disk, from a file %s, applies the owed fallback and then heals',
  async ([fault, state, why], context) => {
    const disk = smallDisk(context);
    const site = await thermostatSite(context, { data_dir: disk.path });
    const crashed = await site.run();
    await site.set('22');
    await crashed.stop('SIGKILL');
    if (state !== 'with its WAL') new Sqlite(fileIn(disk.path)).exec('SELECT * FROM audit').close();
    disk[fault].begin();
    expect(await site.json('audit', '--point', SETPOINT)).toContainEqual(
      expect.objectContaining({ outcome: 'confirmed' }),
    );

    const daemon = await site.run();
    await eventually(async () => expect(await site.thermostat.written()).toEqual([220, 180]));
    expect(await daemon.health()).toEqual(failing(why));
    expect((await site.cli('set', SETPOINT, '23')).code).toBe(1);

    disk[fault].end();
    await site.set('24');
    expect(await daemon.health()).toEqual({ status: 'ok' });
    expect(await site.json('audit')).toContainEqual(
      expect.objectContaining({ cause: 'fallback', outcome: 'confirmed' }),
    );
  },
);

test('a backup of a running daemon overwrites nothing, and a daemon starts from it', async (context) => {
  const site = await thermostatSite(context);
  const [data, copy] = [join(site.folder, 'data'), join(site.folder, 'copy.db')];
  const daemon = await site.run();
  await site.set('22');
  expect(await site.json('backup', copy)).toEqual({ file: copy, size_bytes: readFileSync(copy).length });
  const before = readFileSync(copy);
  expect(await site.cli('backup', copy)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('never overwritten'),
  });
  expect(await site.cli('backup', join(site.folder, 'no/such.db'))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^cannot back up/),
  });
  expect(readFileSync(copy).equals(before)).toBe(true);
  await daemon.stop('SIGKILL');
  expect((await site.cli('backup', join(site.folder, 'down.db'))).code).toBe(0);
  expect(readdirSync(site.folder).sort()).toEqual(['copy.db', 'data', 'down.db', 'site.yaml']);

  rmSync(data, { recursive: true });
  mkdirSync(data);
  copyFileSync(copy, fileIn(data));
  expect(await site.json('history', TEMPERATURE)).toContainEqual(expect.objectContaining({ value: 18.4 }));
  const restored = await site.run();
  await eventually(async () => expect(await site.thermostat.written()).toEqual([220, 180]));
  expect(await site.json('audit')).toContainEqual(expect.objectContaining({ cause: 'request', outcome: 'confirmed' }));

  await restored.stop();
  expect((await site.cli('audit')).code).toBe(0);
  expect(readdirSync(data).filter((name) => name.startsWith('gridwarden'))).toEqual(['gridwarden.db']);
});

test('history --every gives the same from a file as from a daemon, also once a reload has pruned the raw history', async (context) => {
  const document = { site: { id: 'plant', timezone: 'Asia/Kolkata' } };
  const site = siteOnDisk(context, document);
  mkdirSync(join(site.folder, 'data'));
  const start = Math.floor(Date.now() / HOUR) * HOUR - 10.5 * HOUR;
  const file = openFile(fileIn(join(site.folder, 'data')), start);
  for (let hour = 0; hour < 4; hour++) {
    file.poll(60, MINUTE, (minute) => ({ x: minute - 10, note: '=1+1' }));
    file.compact();
  }
  file.db.close();
  const hourly = async (...flags) =>
    (await site.cli('history', 'a.x', '--since', '1d', '--every', '1h', ...flags)).stdout;
  const time = new Date(start).toISOString();

  const json = await hourly('--json');
  expect(JSON.parse(json)[0]).toEqual({ time, min: -10, mean: expect.closeTo(19.5), max: 49, count: 60, not_good: 0 });
  expect(await hourly()).toMatch(/^\S+ \d\d:00:00 {2}min -10 {2}mean 19.5 {2}max 49 {2}count 60\n/);
  expect(await hourly('--csv')).toMatch(
    new RegExp(`^time,min,mean,max,count,not_good\n${time},-10,19[.\\d]+,49,60,0\n`),
  );
  expect((await site.cli('history', 'a.note', '--since', '1d', '--csv')).stdout).toContain(`${time},'=1+1,good`);
  expect(await site.cli('history', 'a.x', '--every', '36h')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('whole days'),
  });

  await site.run();
  site.save({ ...document, history: { keep_raw: '1h' } });
  expect((await site.cli('reload')).code).toBe(0);
  await eventually(async () => expect(await site.json('history', 'a.x', '--since', '1d')).toHaveLength(120));
  expect(await hourly('--json')).toBe(json);
});
