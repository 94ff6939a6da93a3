import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { eventually, openBench } from '../bench.ts';
import { hex, packet, startFaultyServer } from './faulty-server.ts';

const register = (address, more) => ({ table: 'holding', address, type: 'uint16', ...more });
const answer = (frame) => (request, socket) => socket.write(packet(request.transaction, hex(frame)));
const acknowledge = ({ reply }, socket) => socket.write(reply);
const silence = () => {};

async function start(context, { timeout = '500ms', confirm_within = '0s', more } = {}) {
  const server = await startFaultyServer(context);
  const points = { level: register(100, { writable: true, confirm_within }), ...more };
  return { server, ...openBench(context, modbusDriver, { device: { tcp: server.tcp, timeout, points } }) };
}

/** Holds back the answer to the next request until the function that this resolves to is called. */
function hold(server) {
  return new Promise((resolve) => server.faults.push((...args) => resolve(() => acknowledge(...args))));
}

test.for([
  ['silence', silence, 'timeout'],
  ['a truncated reply', ({ reply }, socket) => socket.write(reply.subarray(0, -1)), 'timeout'],
  [
    'a reply cut short and begun again',
    ({ reply }, s) => s.write(Buffer.concat([reply.subarray(0, 9), reply])),
    'garbled',
  ],
  ['seven bytes of garbage', (_, socket) => socket.write(hex('de ad be ef 01 02 03')), 'garbled'],
  ['the request echoed', answer('01 03 0064 0001'), 'garbled'],
  ['another unit', answer('02 03 02 0007'), 'garbled'],
  ['another function', answer('01 04 02 0007'), 'garbled'],
  ['an understated byte count', answer('01 03 00 0007'), 'garbled'],
  ['an overstated byte count', answer('01 03 04 0007'), 'garbled'],
  ['too many registers', answer('01 03 04 0007 0008'), 'garbled'],
  ["another unit's exception", answer('02 83 02'), 'garbled'],
  ['a busy device', answer('01 83 06'), 'refused'],
  ['a gateway with no path', answer('01 83 0a'), 'offline'],
  ["a gateway's timeout", answer('01 83 0b'), 'timeout'],
  ['a reset', (_, socket) => socket.resetAndDestroy(), 'offline'],
  ['a hang-up', (_, socket) => socket.end(), 'offline'],
])('%s makes one poll bad, and the next is good', async ([, fault, bad], context) => {
  const { server, device } = await start(context);
  server.faults.push(fault);
  expect(await device.poll()).toEqual({ level: { bad } });
  expect(device.state).toBe(bad === 'refused' ? 'up' : 'down');
  expect(await device.poll()).toEqual({ level: 100 });
  expect(device.state).toBe('up');
});

test('a late reply is not taken for the answer to the next request', async (context) => {
  const { server, device } = await start(context);
  server.faults.push(silence, ({ transaction }, socket) => {
    const late = packet(server.requests[0].transaction, hex('01 03 02 006f'));
    socket.write(Buffer.concat([late, packet(transaction, hex('01 03 02 00de'))]));
  });
  await device.poll();
  expect(await device.poll()).toEqual({ level: 222 });
});

test('a reply that comes byte by byte is put together', async (context) => {
  const { server, device } = await start(context, { timeout: '10s' });
  server.faults.push(async ({ reply }, socket) => {
    for (const byte of reply) await sleep(2, socket.write(Buffer.of(byte)));
  });
  expect(await device.poll()).toEqual({ level: 100 });
});

test('a read that crosses the hang-up of an idle connection is repeated', async (context) => {
  const { server, device } = await start(context);
  await device.poll();
  server.faults.push((_, socket) => socket.end());
  server.registers.set(100, 5);
  expect(await device.poll()).toEqual({ level: 5 });
});

test('no damage outside the data of a reply gives a wrong value', async (context) => {
  const { server, device } = await start(context, { timeout: '20ms' });
  const junk = fc.uint8Array({ minLength: 1, maxLength: 300 });
  const damage = fc.oneof(
    fc.tuple(fc.nat(8), fc.nat(255)).map(
      ([at, byte]) =>
        (reply) =>
          Buffer.from(reply).fill(byte, at, at + 1),
    ),
    fc.nat(10).map((length) => (reply) => reply.subarray(0, length)),
    junk.map((bytes) => () => bytes),
    junk.map((bytes) => (reply) => Buffer.concat([bytes, reply])),
    junk.map((bytes) => (reply) => Buffer.concat([reply, bytes])),
    junk.map((bytes) => (reply) => packet(reply.readUInt16BE(0), bytes.subarray(0, 254))),
  );
  const property = fc.asyncProperty(damage, async (damaged) => {
    const truth = server.requests.length;
    server.registers.set(100, truth);
    server.faults = [({ reply }, socket) => socket.write(damaged(reply))];
    expect((await device.poll()).level).toBeOneOf([truth, { bad: expect.any(String) }]);
  });
  await fc.assert(property, { seed: 502, numRuns: 300 });
  await eventually(async () => expect((await device.poll()).level).toBe(server.registers.get(100)));
});

test('twelve units at one address share one connection, one request at a time', async (context) => {
  const server = await startFaultyServer(context);
  const ids = Array.from({ length: 12 }, (_, index) => index + 1);
  const entries = ids.map((id) => [id, { tcp: server.tcp, unit_id: id, points: { level: register(id) } }]);
  const bench = openBench(context, modbusDriver, Object.fromEntries(entries));
  expect(await Promise.all(ids.map((id) => bench[id].poll()))).toEqual(ids.map((level) => ({ level })));
  expect(server.sockets).toHaveLength(1);
});

test('a dead unit with ten blocks costs one timeout, and its neighbours stay good', async (context) => {
  const server = await startFaultyServer(context);
  server.silentUnits.push(2);
  const points = Object.fromEntries([...Array(10).keys()].map((i) => [`p${i}`, register(10 * i)]));
  const unit = (unit_id) => ({ tcp: server.tcp, unit_id, timeout: '500ms', points });
  const { a, b, c } = openBench(context, modbusDriver, { a: unit(1), b: unit(2), c: unit(3) });
  await Promise.all([a.poll(), b.poll(), c.poll()]);
  expect(server.requests.filter(({ unit }) => unit === 2)).toHaveLength(1);
  expect(Object.values(b.latest)).toEqual(Array(10).fill({ bad: 'timeout' }));
  expect(b.cause).toBe(`no reply from unit 2 at ${server.tcp}`);
  expect([a.latest.p9, c.latest.p9]).toEqual([90, 90]);
});

test('a write goes ahead of the rest of a poll, which then does not report the older value', async (context) => {
  const more = { second: register(200), third: register(300) };
  const { server, device } = await start(context, { timeout: '10s', more });
  const held = hold(server);
  const polled = device.poll();
  const release = await held;
  const written = device.write('level', 7);
  release();
  await Promise.all([polled, written]);
  expect(server.requests[1]).toMatchObject({ code: 6, operand: 7 });
  expect(device.latest).toEqual({ level: 7, second: 200, third: 300 });
});

test('the permit is asked at the head of the queue, not on joining it', async (context) => {
  const { server, device } = await start(context, { timeout: '10s' });
  const held = hold(server);
  const polled = device.poll();
  const release = await held;
  const lease = {};
  const written = device.write('level', 7, () => lease.objection);
  lease.objection = 'the lease has ended';
  release();
  await polled;
  expect(await written).toEqual({ outcome: 'not_sent', detail: 'the lease has ended' });
  expect(server.requests).toHaveLength(1);
});

test('a hundred setpoints written at once on one bus are all confirmed', async (context) => {
  const names = Array.from({ length: 100 }, (_, index) => `setpoint_${index}`);
  const more = Object.fromEntries(names.map((name, index) => [name, register(index, { writable: true })]));
  const { device } = await start(context, { timeout: '30s', more });
  expect(await Promise.all(names.map((name) => device.write(name, 210)))).toEqual(
    names.map(() => ({ outcome: 'confirmed' })),
  );
});

test('a full queue turns writes away, and closing settles those that wait', async (context) => {
  const { server, device, close } = await start(context, { timeout: '30s' });
  const held = hold(server);
  const writes = Array.from({ length: 4097 }, () => device.write('level', 7));
  expect(await writes[4096]).toEqual({ outcome: 'not_sent', detail: expect.stringContaining('is full') });
  await held;
  await close();
  expect((await Promise.all(writes)).map(({ outcome }) => outcome)).toEqual([
    'unknown',
    ...Array(4096).fill('not_sent'),
  ]);
});

test.for([
  ['silence', silence, 'unknown'],
  ['a hang-up', (_, socket) => socket.end(), 'unknown'],
  ['an echo of another value', answer('01 06 0064 0008'), 'unknown'],
  ['an echo of another address', answer('01 06 0065 0007'), 'unknown'],
  ['an illegal value', answer('01 86 03'), 'failed'],
  ['a failure part of the way', answer('01 86 04'), 'unknown'],
  ['"acknowledge"', answer('01 86 05'), 'unknown'],
  ['"busy"', answer('01 86 06'), 'failed'],
  ["a gateway's timeout", answer('01 86 0b'), 'unknown'],
  ['an echo and no effect', acknowledge, 'mismatch'],
])('a write that meets %s is not repeated', async ([, fault, outcome], context) => {
  const { server, device } = await start(context);
  await device.poll();
  server.faults.push(fault);
  expect(await device.write('level', 7)).toEqual({ outcome, detail: expect.any(String) });
  await device.poll();
  expect(server.requests.filter(({ code }) => code === 6)).toHaveLength(1);
});

test('a write that cannot be read back is unknown', async (context) => {
  const { server, device } = await start(context);
  server.faults.push(acknowledge, answer('01 83 02'));
  expect(await device.write('level', 7)).toEqual({ outcome: 'unknown', detail: expect.stringContaining('read back') });
});

test('a device that is slow to show a write is read until it does', async (context) => {
  const { server, device } = await start(context, { confirm_within: '20s' });
  server.faults.push(undefined, answer('01 03 02 0064'), answer('01 83 06'));
  expect(await device.write('level', 7)).toEqual({ outcome: 'confirmed' });
  expect(server.requests.map(({ code }) => code)).toEqual([6, 3, 3, 3]);
});
