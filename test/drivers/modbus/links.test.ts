import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readlinkSync, realpathSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { startPymodbus } from '../../support/pymodbus.ts';
import { eventually, openBench } from '../bench.ts';
import { packet, startFaultyServer } from './faulty-server.ts';
import { framed, startRtuServer } from './rtu-server.ts';

const level = { table: 'holding', address: 100, type: 'uint16', writable: true, confirm_within: '0s' };
const entry = (server, more) => ({ ...server.connection, timeout: '10s', points: { level }, ...more });
const isLinux = existsSync('/proc/locks');

test.for(['tcp', 'rtu_over_tcp', 'serial'])('a reply of any bytes by %s throws nothing', async (way, context) => {
  const server = await (way === 'tcp' ? startFaultyServer(context) : startRtuServer(context, way));
  const connection = server.connection ?? { tcp: server.tcp };
  const { device } = openBench(context, modbusDriver, { device: entry({ connection }, { timeout: '15ms' }) });
  const wrapped = (request, frame) => (way === 'tcp' ? packet(request.transaction, frame) : framed(frame));
  const junk = fc.uint8Array({ minLength: 1, maxLength: 250 });
  // Bare junk seldom gets past the envelope, so most of it goes inside a sound one.
  const replies = fc.oneof(
    junk.map((bytes) => () => bytes),
    junk.map((bytes) => (request) => wrapped(request, Buffer.from(bytes))),
    junk.map((bytes) => (request) => wrapped(request, Buffer.of(1, request.code, ...bytes))),
    fc.nat(255).map((code) => (request) => wrapped(request, Buffer.of(1, request.code | 0x80, code))),
  );
  const property = fc.asyncProperty(replies, fc.boolean(), async (reply, isWrite) => {
    server.faults = [(request, socket) => socket.write(reply(request))];
    if (isWrite) expect((await device.write('level', 100)).outcome).toBeTypeOf('string');
    else expect((await device.poll()).level).toBeDefined();
  });
  await fc.assert(property, { seed: 16, numRuns: 120 });
  server.faults = [];
  await eventually(async () => expect(await device.poll()).toEqual({ level: 100 }));
});

describe.for(['rtu_over_tcp', 'serial'])('by %s', (way) => {
  test('pymodbus takes every kind of write', async (context) => {
    const server = await startPymodbus(context, { 1: { holding: { 0: [0, 0, 0] }, coil: { 0: [false, false] } } }, way);
    const points = {
      word: { table: 'holding', address: 0, type: 'uint16', writable: true },
      float: { table: 'holding', address: 1, type: 'float32', writable: true },
      pump: { table: 'coil', address: 0, writable: true },
      fan: { table: 'coil', address: 1, writable: true, write_function: 15 },
    };
    const { device } = openBench(context, modbusDriver, { device: entry(server, { points }) });
    const values = { word: 7, float: 230.5, pump: true, fan: true };
    await device.poll();
    for (const write of Object.entries(values)) expect(await device.write(...write)).toEqual({ outcome: 'confirmed' });
    expect(await device.poll()).toEqual(values);
    expect((await server.writes()).map((write) => write.function)).toEqual([6, 16, 5, 15]);
  });

  test('a late reply that arrives while this process is stalled is not taken for the next', async (context) => {
    const server = await startRtuServer(context, way);
    const both = {
      device: entry(server, { timeout: '300ms', quiet_period: '20ms' }),
      other: entry(server, { unit_id: 2 }),
    };
    const { device } = openBench(context, modbusDriver, both);
    server.faults.push(() => {});
    await device.poll();
    server.sockets[0].write(framed('01 03 02 006f'));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
    expect((await device.poll()).level).toBeOneOf([100, { bad: 'timeout' }]);
    expect(server.requests).toHaveLength(2);
  });
});

test('a half-open connection to a converter is replaced', async (context) => {
  const server = await startRtuServer(context, 'rtu_over_tcp');
  const { device } = openBench(context, modbusDriver, { device: entry(server, { timeout: '300ms' }) });
  await eventually(async () => expect(await device.poll()).toEqual({ level: 100 }));
  server.sockets.at(-1).pause();
  expect(await device.poll()).toEqual({ level: { bad: 'timeout' } });
  await eventually(async () => expect(await device.poll()).toEqual({ level: 100 }));
});

describe.runIf(isLinux)('a serial port', () => {
  const openFiles = () =>
    readdirSync('/proc/self/fd').flatMap((fd) =>
      existsSync(`/proc/self/fd/${fd}`) ? readlinkSync(`/proc/self/fd/${fd}`) : [],
    );
  const holds = (port) => openFiles().some((file) => file === port || file === `${port} (deleted)`);

  test('that is unplugged is closed, marks its points bad, and is opened again by its name', async (context) => {
    const server = await startRtuServer(context, 'serial');
    const { device } = openBench(context, modbusDriver, { device: entry(server, { quiet_period: '10ms' }) });
    await device.poll();
    const port = realpathSync(server.path);
    expect(holds(port)).toBe(true);
    server.faults.push(server.unplug);
    expect(await device.poll()).toEqual({ level: { bad: 'offline' } });
    await server.unplug();
    await eventually(() => expect(holds(port)).toBe(false));
    await device.poll();
    expect(device.cause).toBe(`no connection to ${server.path} (there is no such port)`);
    await server.plug();
    expect(await device.poll()).toEqual({ level: 100 });
  });

  test('has one holder, whose line settings a second program leaves alone', async (context) => {
    const server = await startRtuServer(context, 'serial');
    const first = openBench(context, modbusDriver, { device: entry(server) });
    await first.device.poll();
    const lineSettings = () => execFileSync('stty', ['-g', '-F', server.path], { encoding: 'utf8' });
    const before = lineSettings();
    const second = openBench(context, modbusDriver, {
      device: entry(server, { serial: { path: server.path, stop_bits: 1 } }),
    });
    expect(await second.device.poll()).toEqual({ level: { bad: 'offline' } });
    expect(second.device.cause).toMatch(new RegExp(`held by .*process ${process.pid}`));
    expect(lineSettings()).toBe(before);
    await first.close();
    expect(await second.device.poll()).toEqual({ level: 100 });
  });

  test('with two names is one bus', async (context) => {
    const server = await startRtuServer(context, 'serial');
    symlinkSync(server.path, `${server.path}-alias`);
    const serial = { ...server.connection.serial, path: `${server.path}-alias` };
    const { a, b, connections } = openBench(context, modbusDriver, {
      a: entry(server),
      b: entry(server, { serial, unit_id: 2 }),
    });
    expect(await Promise.all([a.poll(), b.poll()])).toEqual([{ level: 100 }, { level: 100 }]);
    expect(connections.buses()).toHaveLength(1);
  });
});
