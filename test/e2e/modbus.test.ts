import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { eventually, gridwarden, launch, siteOnDisk } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { freePort } from '../support/ports.ts';
import { startPymodbus } from '../support/pymodbus.ts';

const VOLTAGES = [0x4366, 0x8000, 0x4367, 0x4000];
const voltage = { table: 'input', address: 0, type: 'float32' };

/** A three-phase Eastron meter under load: volts, amperes and watts for each phase, then the totals. */
function eastron() {
  const values = { 0: 230, 2: 231, 4: 229, 6: 5, 8: 5, 10: 5, 12: 1100, 14: 1100, 16: 1100 };
  Object.assign(values, { 52: 3300, 56: 3450, 60: 1000, 62: 0.96, 70: 50, 72: 1200, 74: 3, 342: 1203 });
  const bytes = Buffer.alloc(2 * 400);
  for (const [address, value] of Object.entries(values)) bytes.writeFloatBE(value, 2 * address);
  return { input: { 0: Array.from({ length: 400 }, (_, index) => bytes.readUInt16BE(2 * index)) } };
}

/** Runs `gridwarden modbus …` where there is no site file. */
function bare(context) {
  const env = { GRIDWARDEN_CONFIG: join(tempFolder(context), 'none.yaml') };
  return (...args) => gridwarden(['modbus', ...args], env);
}

function flagsOf({ connection }) {
  const [[way, place]] = Object.entries(connection);
  return [`--${way.replaceAll('_', '-')}`, place.path ?? place];
}

test.for(['tcp', 'rtu_over_tcp', 'serial'])('a scan by %s prints entries that pass check', async (way, context) => {
  const units = { 2: eastron(), 3: { holding: { 0: [7, 8] } }, 5: { holding: { 900: 1 } } };
  const server = await startPymodbus(context, units, way);
  const flags = [...flagsOf(server), '--units', '1-5', '--timeout', '500ms'];
  const { code, stdout, stderr } = await bare(context)('scan', ...flags);
  expect(code, stderr).toBe(0);
  expect(stderr).toContain('5/5 ids');
  expect(parse(stdout).devices).toMatchObject({
    'eastron-sdm630-2': { ...server.connection, unit_id: 2, profile: 'eastron-sdm630' },
    'unit-3': { unit_id: 3 },
  });
  expect(stdout).toContain('# unit 5: not recognised');
  expect(await server.writes()).toEqual([]);
  const site = siteOnDisk(context, {});
  appendFileSync(site.file, stdout);
  expect(await site.cli('check')).toMatchObject({ code: 0 });
});

test('a scan that is interrupted prints what it has found', async (context) => {
  const server = await startPymodbus(context, { 1: { holding: { 0: [7, 8] } } });
  const flags = ['--tcp', server.tcp, '--units', '1-247', '--timeout', '1s', '--config', siteOnDisk(context, {}).file];
  const scan = launch(context, ['modbus', 'scan', ...flags]);
  await eventually(() => expect(scan.stderr).toMatch(/ [1-9]\d*\/247 ids/));
  expect(await scan.stop('SIGINT')).toBe(0);
  expect(parse(scan.stdout).devices).toHaveProperty('unit-1');
});

test('a scan that finds nothing fails, and says what to try', async (context) => {
  const server = await startPymodbus(context, { 9: { holding: { 0: 1 } } }, 'serial');
  const { code, stdout, stderr } = await bare(context)('scan', ...flagsOf(server), '--units', '1', '--json');
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ units: [], tried: [{ line: '9600 8N2', units: [1] }] });
  expect(stderr).toContain('--baud all');
});

test('read shows the raw words beside every type and order, from every address', async (context) => {
  const server = await startPymodbus(context, { 1: { input: { 0: VOLTAGES }, coil: { 4: [true, false] } } });
  const read = (...args) => bare(context)('read', '--tcp', server.tcp, '--timeout', '5s', ...args);
  const { stdout } = await read('--table', 'input', '--address', '0', '--count', '4');
  expect(stdout).toMatch(/^1 +2 or 30002 +8000 +\.\. +32768 +-32768/m);
  expect(stdout).toMatch(/^0 +4366 8000 +ABCD +230\.5 /m);
  expect(stdout).toMatch(/^1 +8000 4367 .*\n +CDAB +231\.5 /m);
  expect(stdout).toMatch(/float64 +uint64 +int64/);
  const { cells } = JSON.parse((await read('--table', 'coil', '--address', '0x4', '--json')).stdout);
  expect(cells).toEqual([
    { address: 4, register: 5, reference: '00005', raw: true },
    { address: 5, register: 6, reference: '00006', raw: false },
  ]);
  expect(await read('--address', '77')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/exception 2.*--table/),
  });
  expect((await read('--table', 'input', '--address', '30001')).stderr).toContain('usually input address 0');
});

test('a wrong call exits 2, and a bus that is not there exits 1', async (context) => {
  const tcp = `127.0.0.1:${await freePort()}`;
  const port = join(tempFolder(context), 'ttyNone');
  const cases = [
    [['scan'], 2, 'name one bus'],
    [['scan', '--tcp', tcp, '--serial', port], 2, 'name one bus'],
    [['scan', 'meter'], 2, 'no Modbus device "meter"'],
    [['scan', '--tcp', tcp, '--baud', '9600'], 2, 'only to a serial port'],
    [['scan', '--serial', port, '--parity', 'mark'], 2, '--parity: expected none'],
    [['scan', '--serial', port, '--units', '9-1'], 2, 'such as 1-10'],
    [['read', '--serial', port, '--address', '0', '--unit', '0'], 2, 'broadcast'],
    [['read', '--tcp', tcp, '--address', '0', '--count', '126'], 2, 'at most 125'],
    [['scan', '--tcp', tcp], 1, 'ECONNREFUSED'],
    [['scan', '--serial', port], 1, 'no such port'],
    [['trace', '--tcp', tcp], 1, '--config'],
  ];
  for (const [args, code, message] of cases) {
    expect(await bare(context)(...args), args.join(' ')).toMatchObject({
      code,
      stderr: expect.stringContaining(message),
    });
  }
});

test('the commands go through the daemon that holds the port, and work alone once it has stopped', async (context) => {
  const server = await startPymodbus(
    context,
    { 1: { input: { 0: VOLTAGES } }, 2: { holding: { 0: [1, 2] } } },
    'serial',
  );
  const meter = { driver: 'modbus', ...server.connection, every: '200ms', timeout: '3s', points: { voltage } };
  const site = siteOnDisk(context, { devices: { meter } });
  const firstFloat = async () =>
    (await site.json('modbus', 'read', 'meter', '--table', 'input', '--address', '0')).cells[0].values.float32.ABCD;
  async function traces(saying) {
    const trace = launch(context, ['modbus', 'trace', 'meter', '--config', site.file]);
    await eventually(() =>
      expect(trace.stdout).toMatch(/^\d\d:\d\d:\d\d\.\d{3} \S+ ← unit 1 FC4 read input 0×2 in .*ms: 4366 8000$/m),
    );
    expect(await trace.stop('SIGINT')).toBe(0);
    expect(trace.stderr).toContain(saying);
  }

  const daemon = await site.run();
  await traces("the daemon's traffic");
  expect(await firstFloat()).toBe(230.5);
  expect((await site.json('modbus', 'scan', 'meter', '--units', '1,2')).units).toMatchObject([
    { unit_id: 1, configured_as: ['meter'], entries: [] },
    { unit_id: 2, entries: [{ name: 'unit-2' }] },
  ]);
  expect(await site.cli('modbus', 'scan', 'meter', '--baud', 'all')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/the daemon is polling .* as 9600 8N2/),
  });
  expect(await bare(context)('read', ...flagsOf(server), '--address', '0')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('held by'),
  });
  expect(daemon.stderr).not.toContain('no reply');

  await daemon.stop();
  expect(await firstFloat()).toBe(230.5);
  await traces('No daemon runs');
  expect((await site.cli('modbus', 'trace', '--for', '1s')).code).toBe(0);
  expect(await server.writes()).toEqual([]);
});
