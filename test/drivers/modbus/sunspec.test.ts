import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { MAX_MODELS } from '../../../drivers/modbus/points/sunspec-chain.ts';
import { recognise } from '../../../drivers/modbus/probe/identify.ts';
import { PYTHON_PEERS } from '../../../scripts/python-peers.ts';
import { needProgram } from '../../support/needs.ts';
import { startPymodbus } from '../../support/pymodbus.ts';
import { openBench } from '../bench.ts';
import { exception, memoryUnit, openOn, SILENCE } from './memory-unit.ts';

const MARKER = [0x5375, 0x6e53];
const COMMON = { ID: 1, Mn: 'Acme', Md: 'Sun 5' };
const PHASES = { AphA: 5.25, AphB: 2.1, AphC: 12.04, PhVphA: 230.5, PhVphB: 231.2, PhVphC: 229.8, Hz: 49.98 };
const RAW_PHASES = {
  AphA: 525,
  AphB: 210,
  AphC: 1204,
  A_SF: -2,
  PhVphA: 2305,
  PhVphB: 2312,
  PhVphC: 2298,
  V_SF: -1,
  Hz: 4998,
  Hz_SF: -2,
};
const READ_PHASES = {
  current_l1: 5.25,
  current_l2: 2.1,
  current_l3: 12.04,
  voltage_l1: 230.5,
  voltage_l2: 231.2,
  voltage_l3: 229.8,
  frequency: 49.98,
};

const INVERTER = {
  integer: {
    ...RAW_PHASES,
    W: 31_000,
    W_SF: -1,
    WH: 1_234_567,
    WH_SF: 1,
    DCA: 81,
    DCA_SF: -1,
    DCV: 402,
    DCV_SF: 0,
    DCW: 325,
    DCW_SF: 1,
    St: 4,
  },
  float: { ...PHASES, W: 3100, WH: 12_345_670, DCA: 8.1, DCV: 402, DCW: 3250, St: 4 },
  values: {
    ...READ_PHASES,
    power: -3100,
    energy_export: 12_345.67,
    dc_current: 8.1,
    dc_voltage: 402,
    dc_power: 3250,
    state: 'mppt',
  },
};
const POWERS = { W: 3330, WphA: 1150, WphB: -420, WphC: 2600 };
const METER = {
  integer: {
    ...RAW_PHASES,
    ...POWERS,
    W_SF: 0,
    VA: 370,
    VA_SF: 1,
    VAR: -16_129,
    VAR_SF: -1,
    TotWhExp: 8901,
    TotWhImp: 70_000,
    TotWh_SF: 2,
  },
  float: { ...PHASES, ...POWERS, VA: 3700, VAR: -1612.9, TotWhExp: 890_100, TotWhImp: 7_000_000 },
  values: {
    ...READ_PHASES,
    power: 3330,
    power_l1: 1150,
    power_l2: -420,
    power_l3: 2600,
    apparent_power: 3700,
    reactive_power: -1612.9,
    energy_export: 890.1,
    energy_import: 7000,
  },
};

/** The registers of each device, from its marker on, by pysunspec2's own models. */
function images(context, ...devices) {
  const python = needProgram(context, 'python3');
  if (!existsSync(PYTHON_PEERS))
    context.skip('pysunspec2 is not installed; `npm test` needs pip or venv to install it');
  const script = join(import.meta.dirname, 'sunspec_image.py');
  const env = { ...process.env, PYTHONPATH: PYTHON_PEERS };
  return JSON.parse(execFileSync(python, [script, JSON.stringify(devices)], { env, encoding: 'utf8' }));
}

function open(image, keys) {
  const unit = memoryUnit({ holding: { 40000: image } });
  return { unit, device: openOn(unit, keys) };
}

test.for([
  ['inverter', [101, 102, 103], INVERTER.integer, INVERTER.values],
  ['inverter', [111, 112, 113], INVERTER.float, INVERTER.values],
  ['meter', [201, 202, 203, 204], METER.integer, METER.values],
  ['meter', [211, 212, 213, 214], METER.float, METER.values],
])(
  'the %s models %j are found at any base, past a model that is not known',
  async ([sunspec, ids, raw, values], context) => {
    const all = images(context, ...ids.map((ID) => [COMMON, { ID: 120 }, { ID, ...raw }]));
    const units = all.map((image, i) => [i + 1, { holding: { [[40_000, 0, 50_000][i % 3]]: image } }]);
    const { tcp } = await startPymodbus(context, Object.fromEntries(units));
    const entries = units.map(([unit_id]) => [unit_id, { tcp, unit_id, timeout: '10s', sunspec }]);
    const bench = openBench(context, modbusDriver, Object.fromEntries(entries));
    for (const [id] of units) {
      expect(await bench[id].poll()).toEqual(values);
      expect(Object.keys(bench[id].points).sort()).toEqual(Object.keys(values).sort());
    }
  },
);

test('what a device does not implement is bad, not zero', (context) => {
  const kinds = { 103: 'inverter', 113: 'inverter', 203: 'meter', 213: 'meter' };
  const factors = { 103: { A_SF: 0, W_SF: 0, WH_SF: 0, Hz: 50 }, 203: { A_SF: 0, W_SF: 0, TotWh_SF: 0, Hz: 50 } };
  const ids = Object.keys(kinds).map(Number);
  const checks = images(context, ...ids.map((ID) => [{ ID, ...factors[ID] }])).map(async (image, i) => {
    const values = Object.values(await open(image, { sunspec: kinds[ids[i]] }).device.poll());
    expect(new Set(values.map(({ bad }) => bad))).toEqual(new Set(['invalid']));
  });
  return Promise.all(checks);
});

test('an inverter with a meter behind it is recognised as both, and each is then one read', async (context) => {
  const [image] = images(context, [COMMON, { ID: 103, ...INVERTER.integer }, COMMON, { ID: 203, ...METER.integer }]);
  const { unit, device } = open(image, { sunspec: 'meter', reverse: 'sign' });
  expect(await recognise(unit.read, [])).toEqual([
    { keys: { sunspec: 'inverter' }, description: 'Acme Sun 5: SunSpec inverter, model 103', certain: true },
    { keys: { sunspec: 'meter' }, description: 'Acme Sun 5: SunSpec meter, model 203', certain: true },
  ]);
  await device.poll();
  expect(await device.poll()).toMatchObject({ power: -3330, energy_import: 7000 });
  expect(device.asked).toHaveLength(1);
});

test('the chain is walked again after an outage, by the lengths that the device reports', async (context) => {
  const [before, after] = images(
    context,
    [COMMON, { ID: 103, ...INVERTER.integer }],
    [COMMON, { ID: 113, ...INVERTER.float }],
  );
  const { unit, device } = open(before, { sunspec: 'inverter' });
  expect(await device.poll()).toEqual(INVERTER.values);
  unit.fault = () => SILENCE;
  await device.poll();
  unit.fault = () => undefined;
  // The common model without its last register, which is padding.
  unit.set('holding', 40_000, after.with(3, 65).toSpliced(69, 1));
  expect(await device.poll()).toEqual(INVERTER.values);
});

test('points past the end of a short model are unsupported, and not read from the next', async (context) => {
  const [image] = images(context, [{ ID: 103, ...INVERTER.integer }]);
  const { device } = open(image.with(3, 24), { sunspec: 'inverter' });
  const bad = { bad: 'unsupported' };
  expect(await device.poll()).toMatchObject({ power: -3100, energy_export: bad, dc_power: bad, state: bad });
});

test("a vendor's own registers may be added", async (context) => {
  const [image] = images(context, [{ ID: 103, ...INVERTER.integer }]);
  const points = { limit: { table: 'holding', address: 7, type: 'uint16', writable: true } };
  const { unit, device } = open(image, { sunspec: 'inverter', points });
  expect(await device.write('limit', 80)).toEqual({ outcome: 'confirmed' });
  expect(await device.poll()).toEqual({ ...INVERTER.values, limit: 80 });
  expect(unit.writes).toEqual([[7, 80]]);
});

test.for([
  ['no marker', [1, 2, 3, 4], /no SunSpec marker at 40000, 0, 50000/],
  ['only a meter', [...MARKER, 203, 0, 0xffff, 0], /no inverter .*\(203\); use sunspec: meter/],
  ['no end model', [...MARKER, 1, 1, 0], /no inverter .*\(1\)/],
  ['a length past the last address', [...MARKER, 103, 0xffff], /no inverter .*\(none\)/],
  ['an endless chain', [...MARKER, ...Array(5000).fill([64_000, 0]).flat()], /no inverter/],
])('a device with %s is the wrong device', async ([, image, cause]) => {
  const { device } = open(image, { sunspec: 'inverter' });
  expect((await device.poll()).power).toEqual({ bad: 'wrong_device' });
  expect(device.cause).toMatch(cause);
  expect(device.asked.length).toBeLessThanOrEqual(MAX_MODELS + 1);
});

test.for([
  [exception(6), 'refused', 3],
  [SILENCE, 'timeout', 1],
])('a device that answers with %j is not called the wrong one', async ([fault, bad, requests]) => {
  const { unit, device } = open(MARKER, { sunspec: 'meter' });
  unit.fault = () => fault;
  expect((await device.poll()).power).toEqual({ bad });
  expect(device.asked).toHaveLength(requests);
});
