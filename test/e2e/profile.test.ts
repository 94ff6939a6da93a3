import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { shippedProfiles } from '../../src/config/profiles.ts';
import { saved } from '../importing/importing.ts';
import { eventually, gridwarden, siteOnDisk } from '../support/cli.ts';
import { startPymodbus } from '../support/pymodbus.ts';

const profile = (...args) => gridwarden(['profile', ...args]);

const TABLE = [
  'Acme PM-1;;;;;',
  'Parameter;Register;Data type;Gain;Unit;R/W',
  'Voltage;30001;U16;10;Volts;R',
  'Power;30002-30003;INT32;100;KW;R',
  'Frequency;30004;REAL;1;Hz;R',
  'Setpoint;40034;S16;2,5;°C;R/W',
  'Running;10001;BOOL;;;R',
];
const FLAGS = ['--address-base', '40001', '--order', 'CDAB', '--scale', 'divide'];

test('an imported table reads the right values from pymodbus', async (context) => {
  const server = await startPymodbus(context, {
    1: { input: { 0: [2305, 0xc568, 0xffff, 0x0000, 0x4248] }, holding: { 33: 55 }, discrete: { 0: [true] } },
  });
  const { code, stdout, stderr } = await profile('import', saved(context, TABLE), ...FLAGS);
  expect(code).toBe(0);
  expect(stderr).toContain('Imported 5 points');
  const meter = { driver: 'modbus', tcp: server.tcp, profile: saved(context, stdout, 'acme.yaml') };
  const site = siteOnDisk(context, { data_dir: './data', devices: { meter } });
  await site.run();
  await eventually(async () => {
    const points = await site.json('points');
    expect(Object.fromEntries(points.map(({ id, value, unit }) => [id, [value, unit ?? '']]))).toEqual({
      'meter.voltage': [230.5, 'V'],
      'meter.power': [-150, 'kW'],
      'meter.frequency': [50, 'Hz'],
      'meter.setpoint': [22, 'degC'],
      'meter.running': [true, ''],
    });
  });
});

test('an ambiguous table exits 2, and prints no profile', async (context) => {
  const file = saved(context, TABLE);
  const { code, stdout, stderr } = await profile('import', file);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toContain(`${file}:3: the file does not say how the address "30001" is counted`);
  expect(JSON.parse((await profile('import', file, '--json')).stdout).errors).toHaveLength(3);
});

test('import --json holds the profile, and the rows left out', async (context) => {
  const args = ['import', saved(context, [...TABLE, 'Clock;30010;BCD;;;R']), ...FLAGS, '--skip-bad-rows'];
  const [yaml, json] = [await profile(...args), await profile(...args, '--json')];
  expect(JSON.parse(json.stdout)).toMatchObject({
    profile: parse(yaml.stdout),
    left_out: [expect.stringContaining(':8: Clock')],
  });
  expect(yaml.stderr).toMatch(/left out: .*:8: Clock/);
});

test('the shipped profiles are listed, and shown with a device that check accepts', async (context) => {
  const listed = JSON.parse((await profile('list', '--json')).stdout);
  expect(listed.map(({ name }) => name)).toEqual(shippedProfiles().map(({ name }) => name));
  expect((await profile('list')).stdout).toMatch(/^tasmota +mqtt +\d+ +Tasmota/m);
  const devices = {};
  for (const { name, points } of listed.filter(({ name }) => ['eastron-sdm630', 'tasmota'].includes(name))) {
    const shown = JSON.parse((await profile('show', name, '--json')).stdout);
    expect(shown.points, name).toHaveLength(points);
    devices[name] = shown.device;
  }
  const site = siteOnDisk(context, { data_dir: './data', brokers: { main: { url: 'mqtt://127.0.0.1' } }, devices });
  expect(await site.json('check')).toMatchObject({ valid: true, devices: 2 });
});

test("show prints a file's points and how to use it", async (context) => {
  const lines = ['driver: mqtt', 'notes: Mind the gap.', 'points:', '  power: { topic: a/b, unit: W, max_age: 2m }'];
  const file = saved(context, lines, 'own.yaml');
  const { stdout } = await profile('show', file);
  expect(stdout).toMatch(/Mind the gap\.[\s\S]*power +W +read +number +a\/b +max_age: 2m/);
  expect(parse(stdout.slice(stdout.indexOf('  devices:')))).toEqual({
    devices: { my_device: { driver: 'mqtt', profile: file, broker: 'main' } },
  });
});

test.for([
  [['driver: modbus', 'points:', '  a: { table: input, adress: 1, type: int16 }'], /own.yaml:3: .*"address"\?/],
  [['description: x', 'driver: modbuss'], /own.yaml:2: driver: .*"modbus"\?/],
])('show names the line of a mistake in %j', async ([lines, message], context) => {
  const result = await profile('show', saved(context, lines, 'own.yaml'));
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('show suggests the nearest shipped name', async () => {
  expect(await profile('show', 'tasmotta')).toMatchObject({ code: 2, stderr: expect.stringContaining('"tasmota"') });
});
