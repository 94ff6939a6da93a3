import { describe, expect, test, vi } from 'vitest';
import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { openBench } from '../bench.ts';
import { hex } from './faulty-server.ts';
import { current, elapse, settled, startMemoryLine } from './memory-line.ts';
import { framed } from './rtu-server.ts';

vi.mock('../../../drivers/modbus/wire/serial-wire.ts', () => ({ serialWire: () => current.line.wire }));

const register = (address, more) => ({ table: 'holding', address, type: 'uint16', ...more });
const level = register(100, { writable: true, confirm_within: '0s' });
const unit = (unit_id, more) => ({
  serial: { path: '/dev/ttyRS485' },
  timeout: '300ms',
  unit_id,
  points: { level },
  ...more,
});
const echoing = ({ sent, reply, apply }) => {
  apply?.();
  return [
    [1, sent],
    [20, reply],
  ];
};

function start(context, entries = { device: unit(1) }) {
  const line = startMemoryLine(context);
  return { line, ...openBench(context, modbusDriver, entries) };
}
const poll = async (device) => ({ ...(await settled(device.poll())) });

describe('replies', () => {
  test.for([
    ['silence', () => [], 'timeout'],
    ['a stray byte and then silence', () => [[5, hex('00')]], 'timeout'],
    ['an echo and then silence', ({ sent }) => [[1, sent]], 'timeout'],
    ["another unit's reply", () => [[5, framed('02 03 02 0007')]], 'timeout'],
    ["another unit's exception", () => [[5, framed('02 83 02')]], 'timeout'],
    ['a truncated reply', ({ reply }) => [[5, reply.subarray(0, -1)]], 'garbled'],
    ['a bad CRC', ({ reply }) => [[5, Buffer.from(reply).fill(7, 4, 5)]], 'garbled'],
    ['another function', () => [[5, framed('01 04 02 0007')]], 'garbled'],
    ['too many registers', () => [[5, framed('01 03 04 0007 0008')]], 'garbled'],
    [
      'two answers that differ',
      ({ reply }) => [
        [5, framed('01 03 02 0007')],
        [6, reply],
      ],
      'garbled',
    ],
    ['a flood', () => [[5, Buffer.alloc(5000, 1)]], 'garbled'],
    ['a busy unit', () => [[5, framed('01 83 06')]], 'refused'],
  ])('%s makes one poll bad, and the next is good', async ([, fault, bad], context) => {
    const { line, device } = start(context);
    line.faults.push(fault);
    expect(await poll(device)).toEqual({ level: { bad } });
    expect(await poll(device)).toEqual({ level: 100 });
    expect(device.stats()).toEqual({ errors: 1, latencyMs: expect.any(Number) });
  });

  test.for([
    ['leading garbage', ({ reply }) => [[5, Buffer.concat([hex('00 01 03 ff 01'), reply])]]],
    ['trailing garbage', ({ reply }) => [[5, Buffer.concat([reply, hex('00 ff')])]]],
    [
      "another unit's late reply",
      ({ reply }) => [
        [2, framed('02 03 02 0007')],
        [20, reply],
      ],
    ],
    ['gaps between its bytes', ({ reply }) => [...reply].map((byte, index) => [16 * index, Buffer.of(byte)])],
  ])('a reply is found despite %s', async ([, fault], context) => {
    const { line, device } = start(context);
    line.faults.push(fault);
    expect(await poll(device)).toEqual({ level: 100 });
  });

  test('a reply that comes after the timeout is dropped in the quiet period, not taken for the next', async (context) => {
    const { line, device } = start(context);
    line.faults.push(
      () => [[450, framed('01 03 02 006f')]],
      () => [[200, framed('01 03 02 00de')]],
    );
    expect(await poll(device)).toEqual({ level: { bad: 'timeout' } });
    expect(await poll(device)).toEqual({ level: 222 });
  });

  test('bytes that came while the bus was idle answer nothing', async (context) => {
    const { line, device } = start(context);
    line.faults.push(({ reply }) => [
      [5, reply],
      [500, framed('01 03 02 006f')],
    ]);
    await poll(device);
    await elapse(1000);
    expect(await poll(device)).toEqual({ level: 100 });
  });

  test('a reply to a device that was closed is not taken by the one that replaces it', async (context) => {
    const { line, device, connections } = start(context);
    await poll(device);
    line.faults.push(
      () => [[100, framed('01 03 02 006f')]],
      ({ reply }) => [[200, reply]],
    );
    await settled(Promise.all([device.poll(), device.close()]));
    const again = openBench(context, { ...modbusDriver, connections: () => connections }, { device: unit(1) });
    expect(await poll(again.device)).toEqual({ level: 100 });
  });

  test('a line that never falls silent does not hang a poll', async (context) => {
    const { line, device } = start(context);
    line.faults.push(
      () => Array.from({ length: 2000 }, (_, index) => [5 * index, hex('55')]),
      () => [],
    );
    await poll(device);
    expect(await poll(device)).toEqual({ level: { bad: 'garbled' } });
  });
});

describe('an adapter that echoes', () => {
  test('has its echo skipped', async (context) => {
    const points = { voltage: { table: 'input', address: 0, type: 'float32' } };
    const { line, device } = start(context, { device: unit(1, { points }) });
    line.faults.push(() => [
      [1, hex('01 04 0000 0002 71CB')],
      [20, hex('01 04 04 4366 8000 6FDF')],
    ]);
    expect(await poll(device)).toEqual({ voltage: 230.5 });
    expect(line.requests[0].sent).toEqual(hex('01 04 0000 0002 71CB'));
  });

  test('gives no value from an echo that begins like a whole reply', async (context) => {
    const { line, device } = start(context, { device: unit(4, { points: { level: register(688) } }) });
    line.faults.push(({ sent, reply }) => [
      [1, sent.subarray(0, 7)],
      [17, sent.subarray(7)],
      [40, reply],
    ]);
    expect(await poll(device)).toEqual({ level: 688 });
    const [{ sent }] = line.requests;
    expect(sent.subarray(0, 7)).toEqual(framed(sent.subarray(0, 5)));
  });

  test.for([
    ['known', true],
    ['not yet known', false],
  ])('does not pass for the acknowledgement of a write, where it is %s to echo', async ([, isKnown], context) => {
    const { line, device } = start(context);
    line.respond = echoing;
    if (isKnown) await poll(device);
    line.faults.push(({ sent }) => [
      [1, sent],
      [20, framed('01 86 03')],
    ]);
    expect(await settled(device.write('level', 7))).toMatchObject({ outcome: 'failed' });
    line.faults.push(({ sent }) => [[1, sent]]);
    expect((await settled(device.write('level', 7))).outcome).toBe(isKnown ? 'unknown' : 'mismatch');
    expect(await settled(device.write('level', 7))).toEqual({ outcome: 'confirmed' });
  });

  test('does not pass for the acknowledgement of a coil either', async (context) => {
    const pump = { table: 'coil', address: 0, writable: true };
    const { line, device } = start(context, { device: unit(1, { points: { pump } }) });
    line.faults.push(({ sent }) => [
      [1, sent],
      [20, framed('01 85 02')],
    ]);
    expect(await settled(device.write('pump', true))).toMatchObject({ outcome: 'failed' });
  });
});

describe('pacing, in simulated time', () => {
  test('a request waits three and a half characters after a reply, or the pause of its unit', async (context) => {
    const { line, a, b, c } = start(context, { a: unit(1), b: unit(2), c: unit(3, { pause: '50ms' }) });
    await settled(Promise.all([a.poll(), b.poll(), c.poll()]));
    const [first, second, third] = line.requests.map(({ at }) => at);
    expect(second - (first + 5)).toBeGreaterThanOrEqual((3.5 * 11_000) / 9600);
    expect(third - (second + 5)).toBeGreaterThanOrEqual(50);
  });

  test('the timeout does not count the time that a long reply takes on a slow line', async (context) => {
    const points = Object.fromEntries([...Array(100).keys()].map((i) => [`p${i}`, register(i)]));
    const { line, device } = start(context, {
      device: unit(1, { serial: { path: '/dev/ttyRS485', baud: 1200 }, points }),
    });
    line.faults.push(({ reply }) => [[250 + ((8 + reply.length) * 11_000) / 1200, reply]]);
    expect((await poll(device)).p99).toBe(99);
  });

  test('a dead unit is asked ever less often, stays bad for one cause, and is soon back', async (context) => {
    const points = Object.fromEntries([...Array(10).keys()].map((i) => [`p${i}`, register(100 * i)]));
    const { line, a, dead, c } = start(context, { a: unit(1), dead: unit(2, { points }), c: unit(3) });
    line.silentUnits.push(2);
    const second = () =>
      settled(Promise.all([a.poll(), dead.poll(), c.poll(), new Promise((end) => setTimeout(end, 1000))]));
    for (let i = 0; i < 60; i++) {
      await second();
      expect([a.latest.level, dead.latest.p9, c.latest.level]).toEqual([100, { bad: 'timeout' }, 100]);
      expect(dead.cause).toBe('no reply from unit 2 at /dev/ttyRS485');
    }
    const tries = line.requests.filter(({ unit }) => unit === 2).map(({ at }) => Math.round(at / 1000));
    expect(tries.slice(1).map((at, index) => at - tries[index])).toEqual([2, 3, 5, 9, 11, 11, 11]);
    line.silentUnits = [];
    for (let i = 0; i < 11; i++) await second();
    expect(dead).toMatchObject({ state: 'up', latest: { p9: 900 } });
  });

  test('a unit that is being left alone still gets its write', async (context) => {
    const { line, dead } = start(context, { a: unit(1), dead: unit(2) });
    line.faults.push(() => []);
    await poll(dead);
    expect(await dead.poll()).toEqual({ level: { bad: 'timeout' } });
    expect(line.requests).toHaveLength(1);
    line.respond = echoing;
    expect(await settled(dead.write('level', 7))).toEqual({ outcome: 'confirmed' });
    expect(await poll(dead)).toEqual({ level: 7 });
  });

  test('the tries of dead units wait for the polls of live ones', async (context) => {
    const { line, a, b, c } = start(context, { a: unit(1), b: unit(2), c: unit(3) });
    line.silentUnits.push(1, 2);
    const all = () => settled(Promise.all([a.poll(), b.poll(), c.poll()]));
    await all();
    await elapse(5000);
    await all();
    expect(line.requests.map(({ unit }) => unit)).toEqual([1, 2, 3, 1, 3, 2]);
  });

  test('a unit that only ever garbles is given up like a silent one', async (context) => {
    const points = Object.fromEntries([...Array(10).keys()].map((i) => [`p${i}`, register(100 * i)]));
    const { line, noisy } = start(context, { a: unit(1), noisy: unit(2, { points }) });
    line.respond = () => [[5, hex('de ad be ef 55 55')]];
    await poll(noisy);
    expect((await poll(noisy)).p9).toEqual({ bad: 'garbled' });
    expect(line.requests).toHaveLength(2);
  });

  test('the load of a bus is the share of time in which it is busy', async (context) => {
    const { line, device, connections } = start(context);
    line.respond = ({ reply }) => [[245, reply]];
    for (let i = 0; i < 100; i++)
      await settled(Promise.all([device.poll(), new Promise((end) => setTimeout(end, 1000))]));
    expect(connections.buses()).toEqual([{ name: '/dev/ttyRS485', load: expect.closeTo(0.25, 1) }]);
    expect(device.stats()).toEqual({ errors: 0, latencyMs: expect.closeTo(250, -1) });
  });
});

describe('a probe', () => {
  const read = (connections, more) => {
    const request = { action: 'read', serial: '/dev/ttyRS485', unit: 9, address: 5, count: 1, ...more };
    const context = { devices: new Map(), profiles: [], signal: new AbortController().signal };
    return Array.fromAsync(connections.probe(request, context));
  };

  test('waits for writes and polls', async (context) => {
    const { line, a, b, connections } = start(context, { a: unit(1), b: unit(2) });
    await poll(a);
    const asked = [a.poll(), read(connections)];
    await elapse(1);
    await settled(Promise.all([...asked, b.poll(), a.write('level', 100)]));
    expect(line.requests.map(({ unit, code }) => `${unit}/${code}`).at(-1)).toBe('9/3');
    expect(line.requests[2].code).toBe(6);
  });

  test('gets its turn on a bus that polls keep full', async (context) => {
    const { a, b, connections } = start(context, { a: unit(1), b: unit(2) });
    let result;
    const busy = async (device) => {
      while (!result) await device.poll();
    };
    await settled(Promise.all([busy(a), busy(b), read(connections).then(([found]) => (result = found))]));
    expect(result.cells[0].raw).toBe(5);
  });

  test("in a hurry cannot leave its reply for a device's poll", async (context) => {
    const { line, device, connections } = start(context, { device: unit(1, { timeout: '3s' }) });
    line.respond = ({ reply }) => [[2000, reply]];
    await settled(read(connections, { unit: 1, timeout: '10ms' }));
    expect(await poll(device)).toEqual({ level: 100 });
  });
});
