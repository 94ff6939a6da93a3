import { expect, test } from 'vitest';
import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { startPymodbus } from '../../support/pymodbus.ts';
import { openBench } from '../bench.ts';

async function start(context, tables, points) {
  const server = await startPymodbus(context, { 1: tables });
  return { server, ...openBench(context, modbusDriver, { device: { tcp: server.tcp, timeout: '10s', points } }) };
}

test('all four tables are read, and a read across a hole is divided and stays so', async (context) => {
  const { server, device } = await start(
    context,
    {
      coil: { 7: [true, false] },
      discrete: { 20: true },
      input: { 0: [0x4366, 0x8000, 0xff06], 4: [0x86a0, 0x0001] },
      holding: { 0: [0x5344, 0x4d00] },
    },
    {
      energy: { table: 'input', address: 4, type: 'uint32', order: 'CDAB' },
      voltage: { table: 'input', address: 0, type: 'float32' },
      power: { table: 'input', address: 2, type: 'int16' },
      model: { table: 'holding', address: 0, type: 'string', registers: 2 },
      pump: { table: 'coil', address: 7 },
      fan: { table: 'coil', address: 8 },
      door: { table: 'discrete', address: 20 },
    },
  );
  const values = { energy: 100_000, voltage: 230.5, power: -250, model: 'SDM', pump: true, fan: false, door: true };
  expect(await device.poll()).toEqual(values);
  expect(device.readings).toHaveLength(1);
  const learning = (await server.reads()).length;
  expect(await device.poll()).toEqual(values);
  expect((await server.reads()).slice(learning).map((read) => [read.function, read.address, read.count])).toEqual([
    [1, 7, 2],
    [2, 20, 1],
    [3, 0, 2],
    [4, 0, 3],
    [4, 4, 2],
  ]);
});

test('a long run is split between values, never inside one', async (context) => {
  const indexes = [...Array(70).keys()];
  const points = indexes.map((i) => [`p${i}`, { table: 'input', address: 2 * i, type: 'uint32' }]);
  const words = indexes.flatMap((i) => [1, i]);
  const { server, device } = await start(context, { input: { 0: words } }, Object.fromEntries(points));
  expect(Object.values(await device.poll())).toEqual(indexes.map((i) => 65_536 + i));
  expect((await server.reads()).map(({ count }) => count)).toEqual([124, 16]);
});

test.for([
  [{ table: 'holding', type: 'int16', scale: 0.1 }, 21.5, 6, [215]],
  [{ table: 'holding', type: 'int16', scale: 0.1, write_function: 16 }, 21.5, 16, [215]],
  [{ table: 'holding', type: 'int16', scale: 0.1 }, 21.7, 6, [217]],
  [{ table: 'holding', type: 'uint16', values: { 0: 'off', 4: 'heat' } }, 'heat', 6, [4]],
  [{ table: 'holding', type: 'int16', device_unit: 'degF', unit: 'degC' }, 21.1, 6, [70]],
  [{ table: 'holding', type: 'int16' }, -250, 6, [0xff06]],
  [{ table: 'holding', type: 'float32', order: 'CDAB' }, 21.3, 16, [0x6666, 0x41aa]],
  [{ table: 'holding', type: 'bool' }, true, 6, [1]],
  [{ table: 'coil' }, true, 5, [true]],
  [{ table: 'coil' }, false, 5, [false]],
  [{ table: 'coil', write_function: 15 }, true, 15, [true]],
])('%j writes %j by function %i', async ([point, value, code, values], context) => {
  const tables = { holding: { 64: [0, 0] }, coil: { 64: !value } };
  const { server, device } = await start(context, tables, { target: { ...point, address: 64, writable: true } });
  expect(await device.write('target', value)).toEqual({ outcome: 'confirmed' });
  expect(await server.writes()).toEqual([{ unit: 1, function: code, address: 64, values }]);
});

test('a register that the device lacks spoils no other, is logged once, and fails a write', async (context) => {
  const { device, logged } = await start(
    context,
    { holding: { 10: 7 } },
    {
      absent: { table: 'holding', address: 0, type: 'uint16', writable: true },
      present: { table: 'holding', address: 10, type: 'uint16' },
    },
  );
  await device.poll();
  expect(await device.poll()).toEqual({ absent: { bad: 'unsupported' }, present: 7 });
  expect(device.state).toBe('up');
  expect(logged.filter((line) => line.includes('cannot'))).toEqual([
    expect.stringMatching(/cannot read absent .*exception 2/),
  ]);
  expect(await device.write('absent', 1)).toEqual({ outcome: 'failed', detail: expect.stringMatching(/exception 2/) });
});

test("a manual's number that was typed as an address is logged with the address that it stands for", async (context) => {
  const points = { power: { table: 'holding', address: 40_003, type: 'int16' } };
  const { device, logged } = await start(context, { holding: { 2: 7 } }, points);
  expect(await device.poll()).toEqual({ power: { bad: 'unsupported' } });
  expect(logged).toContainEqual(expect.stringContaining("a manual's 40003 is usually holding address 2"));
});
