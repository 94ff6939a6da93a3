import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { tempFolder } from '../../support/folder.ts';
import { freePort } from '../../support/ports.ts';
import { openBench } from '../bench.ts';
import { hex, packet, startFaultyServer } from './faulty-server.ts';
import { framed, startRtuServer } from './rtu-server.ts';

const points = { level: { table: 'holding', address: 100, type: 'uint16', writable: true } };

function probeContext(entries = {}, signal = new AbortController().signal) {
  const devices = Object.entries(entries).map(([id, entry]) => [id, modbusDriver.schema.parse({ points, ...entry })]);
  return { devices: new Map(devices), brokers: {}, profiles: [], signal };
}

async function scan(request) {
  const events = await Array.fromAsync(
    modbusDriver.connections().probe({ action: 'scan', ...request }, probeContext()),
  );
  return events.filter(({ type }) => type === 'found').map(({ unit }) => unit);
}

describe('scan', () => {
  const refuse = (code) => (request, socket) =>
    socket.write(packet(request.transaction, Buffer.of(request.unit, request.code | 0x80, code)));
  const gateway = (server, missing) => {
    const serve = (request, socket) => (request.unit === 7 ? socket.write(request.reply) : missing(request, socket));
    server.faults = Array(1000).fill(serve);
  };

  test('lists a device that answers to every id once, and only reads', async (context) => {
    const server = await startFaultyServer(context);
    expect(await scan({ tcp: server.tcp })).toMatchObject([{ unit_id: 1, answers_any_id: true }]);
    expect(new Set(server.requests.map(({ code }) => code))).toEqual(new Set([3, 4]));
  });

  test.for([11, 10, 4, 2])('takes exception %i for every other id as no unit', async (code, context) => {
    const server = await startFaultyServer(context);
    gateway(server, refuse(code));
    expect(await scan({ tcp: server.tcp })).toMatchObject([{ unit_id: 7, answers_any_id: false }]);
  });

  test('goes on to the unlikely ids where no likely one answers', async (context) => {
    const server = await startFaultyServer(context);
    server.faults = Array(1000).fill((request, socket) =>
      request.unit === 177 ? socket.write(request.reply) : refuse(11)(request, socket),
    );
    expect(await scan({ tcp: server.tcp })).toMatchObject([{ unit_id: 177 }]);
  });

  test('asks again a unit whose reply came late', async (context) => {
    const server = await startRtuServer(context, 'rtu_over_tcp');
    let owed;
    server.respond = ({ unit, reply }, socket) => {
      if (unit === 3 && owed) socket.write(owed);
      if (unit === 2 && owed) socket.write(reply);
      else if (unit === 2) owed = reply;
    };
    expect(await scan({ ...server.connection, units: [2, 3, 4, 5], timeout: '200ms' })).toMatchObject([{ unit_id: 2 }]);
  });

  test('tries line settings in turn, and ends with the first at which a unit answers', async (context) => {
    const server = await startRtuServer(context, 'serial');
    server.respond = ({ unit, code }, socket) => socket.write(framed(Buffer.of(unit, code | 0x80, 2)));
    server.faults.push(() => {});
    const [unit] = await scan({ serial: server.path, baud: [9600, 19_200, 38_400], units: [5] });
    expect(unit.entries).toMatchObject([{ complete: false, entry: { serial: { baud: 19_200 }, unit_id: 5 } }]);
  });
});

describe('trace', () => {
  async function start(context) {
    const server = await startFaultyServer(context);
    const device = { tcp: server.tcp, timeout: '10s', points };
    const bench = openBench(context, modbusDriver, { device });
    const stop = new AbortController();
    context.onTestFinished(() => stop.abort());
    const events = bench.connections.probe({ action: 'trace' }, probeContext({ device }, stop.signal));
    const take = async (count) => {
      const taken = [];
      while (taken.length < count) taken.push((await events.next()).value);
      return taken;
    };
    expect(await take(1)).toMatchObject([{ type: 'watching', own_polls: false }]);
    return { server, ...bench, take, events, stop };
  }

  test('shows writes, exceptions and discarded bytes, and ends when it is told to', async (context) => {
    const { server, device, take, events, stop } = await start(context);
    server.faults.push(({ transaction }, socket) =>
      socket.write(Buffer.concat([packet(999, hex('01 03 02 006f')), packet(transaction, hex('01 86 03'))])),
    );
    await device.write('level', 7);
    expect(await take(3)).toMatchObject([
      { type: 'request', unit: 1, function: 6, address: 100, values: [7] },
      { type: 'discarded', bytes: '03e700000005010302006f' },
      { type: 'fault', fault: 'refused', exception: 3, latency_ms: expect.any(Number) },
    ]);
    const waiting = events.next();
    stop.abort();
    expect((await waiting).done).toBe(true);
  });

  test('keeps a bounded backlog for a slow reader, and counts the rest', async (context) => {
    const { device, take } = await start(context);
    for (let i = 0; i < 1100; i++) await device.poll();
    expect((await take(2001)).at(-1)).toMatchObject({ type: 'dropped', count: 200 });
  });
});

describe('examine', () => {
  const examine = (entries) => modbusDriver.connections().examine(probeContext(entries));

  test('tells a host that refuses from a unit that is silent', async (context) => {
    const server = await startFaultyServer(context);
    server.silentUnits.push(2);
    const away = `127.0.0.1:${await freePort()}`;
    const live = { tcp: server.tcp, timeout: '3s' };
    expect(await examine({ live, dead: { ...live, unit_id: 2, timeout: '50ms' }, far: { tcp: away } })).toMatchObject([
      { subject: `host ${server.tcp}`, status: 'ok' },
      { subject: 'device live', status: 'ok' },
      { subject: 'device dead', status: 'fail', fix: expect.stringContaining('modbus scan dead') },
      { subject: `host ${away}`, status: 'fail', message: expect.stringContaining('ECONNREFUSED') },
    ]);
  });

  test('fails a device that answers, and is not what its entry says', async (context) => {
    const { tcp } = await startFaultyServer(context);
    const expecting = (code) => ({ model: { table: 'holding', address: 11, type: 'uint16', expect: [code] } });
    const entries = {
      wrong: { tcp, timeout: '3s', identity: expecting(70) },
      solar: { tcp, timeout: '3s', sunspec: 'inverter', points: {} },
      right: { tcp, timeout: '3s', identity: expecting(11) },
    };
    expect(await examine(entries)).toMatchObject([
      { subject: `host ${tcp}`, status: 'ok' },
      { subject: 'device wrong', status: 'fail', message: expect.stringContaining('is 11, where 70 is expected') },
      { subject: 'device solar', status: 'fail', message: expect.stringContaining('no SunSpec marker') },
      { subject: 'device right', status: 'ok' },
    ]);
  });

  test('names a port that is missing, and a file that is no port', async (context) => {
    const [missing, file] = ['missing', 'file'].map((name) => join(tempFolder(context), name));
    writeFileSync(file, '');
    expect(await examine({ a: { serial: { path: missing } }, b: { serial: { path: file } } })).toMatchObject([
      { status: 'fail', message: 'there is no such port', fix: expect.stringContaining('by-id') },
      { status: 'fail', message: 'it is not a serial port' },
    ]);
  });

  test.runIf(existsSync('/proc/locks'))('names the program that holds a port, unless it is we', async (context) => {
    const server = await startRtuServer(context, 'serial');
    const meter = { ...server.connection, timeout: '3s', points };
    const { connections, meter: device } = openBench(context, modbusDriver, { meter });
    await device.poll();
    expect(await connections.examine(probeContext({ meter }))).toMatchObject([{ status: 'ok' }, { status: 'ok' }]);
    const rival = spawn('sh', ['-c', 'exec 3<"$0"; echo open; read end', server.path]);
    context.onTestFinished(() => void rival.kill());
    await once(rival.stdout, 'data');
    expect(await connections.examine(probeContext({ meter }))).toMatchObject([
      { status: 'fail', message: `it is held by sh, process ${rival.pid}` },
    ]);
  });
});
