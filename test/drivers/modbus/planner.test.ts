import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spanOf } from '../../../drivers/modbus/points/layout.ts';
import { LEARNING_REQUESTS } from '../../../drivers/modbus/points/learn.ts';
import { HOUR, MINUTE, SECOND } from '../../../src/core/duration.ts';
import { exception, memoryUnit, openOn, SILENCE } from './memory-unit.ts';

const range = (length, step = 1) => Array.from({ length }, (_, index) => index * step);
const pointsAt = (addresses, type = 'uint16') =>
  Object.fromEntries(addresses.map((address) => [`p${address}`, { table: 'holding', address, type }]));

function open(holding, points, { limit, ...keys } = {}) {
  const unit = memoryUnit({ holding }, limit);
  return { unit, device: openOn(unit, { points, ...keys }) };
}

test.for([
  [
    {},
    [
      [0, 23],
      [44, 1],
    ],
  ],
  [
    { max_gap: 0 },
    [
      [0, 2],
      [22, 1],
      [44, 1],
    ],
  ],
  [{ max_gap: 21 }, [[0, 45]]],
  [
    { max_gap: 21, max_registers: 44 },
    [
      [0, 23],
      [44, 1],
    ],
  ],
])('with %j, gaps are bridged as %j', async ([keys, reads]) => {
  const { device } = open({ 0: range(50) }, pointsAt([0, 1, 22, 44]), keys);
  expect(await device.poll()).toEqual({ p0: 0, p1: 1, p22: 22, p44: 44 });
  expect(device.asked).toEqual(reads);
});

test('a hole in a merged read is found within the poll, and remembered', async () => {
  const { device } = open({ 100: 1, 102: [2, 3] }, pointsAt([100, 102, 103]));
  expect(await device.poll()).toEqual({ p100: 1, p102: 2, p103: 3 });
  await device.poll();
  expect(device.asked).toEqual([
    [100, 1],
    [102, 2],
  ]);
  expect(device.logged).toEqual([]);
});

test.for([
  [30, 50, [50, 10]],
  [30, 51, [50, 10]],
  [150, 50, Array(6).fill(50)],
])('%i two-register values behind a real limit of %i are read as %j', async ([length, limit, counts]) => {
  const { device } = open({ 0: range(length).flatMap((i) => [0, i]) }, pointsAt(range(length, 2), 'uint32'), { limit });
  expect(Object.values(await device.poll())).toEqual(range(length));
  await device.poll();
  expect(device.asked.map(([, count]) => count)).toEqual(counts);
});

test('a register that one variant lacks is unsupported, is logged once, and is seldom asked for', async () => {
  const { unit, device } = open({ 0: [1, 2] }, pointsAt([0, 1, 2]));
  const values = { p0: 1, p1: 2, p2: { bad: 'unsupported' } };
  expect(await device.poll()).toEqual(values);
  unit.requests.length = 0;
  for (let ms = 0; ms < HOUR; ms += 10 * SECOND) {
    device.clock.advance(10 * SECOND);
    expect(await device.poll()).toEqual(values);
  }
  expect(unit.requests.filter(([address, count]) => address + count > 2)).toHaveLength(7);
  expect(device.logged).toEqual(['device: cannot read p2 (holding 2): the device has no such register (exception 2)']);
  expect(device.state).toBe('up');

  unit.set('holding', 2, 3);
  device.clock.advance(15 * MINUTE);
  expect(await device.poll()).toEqual({ p0: 1, p1: 2, p2: 3 });
  await device.poll();
  expect(device.asked).toEqual([[0, 3]]);
});

test.for([
  ['busy', exception(6), 'refused'],
  ['failing', exception(4), 'refused'],
  ['silent', SILENCE, 'timeout'],
])('a device that is %s teaches nothing', async ([, fault, bad]) => {
  const { unit, device } = open({ 0: [1, 2, 3] }, pointsAt([0, 2]));
  unit.fault = () => fault;
  expect(await device.poll()).toEqual({ p0: { bad }, p2: { bad } });
  expect(device.asked).toEqual([[0, 3]]);
  unit.fault = () => undefined;
  expect(await device.poll()).toEqual({ p0: 1, p2: 3 });
  expect(device.asked).toEqual([[0, 3]]);
});

test('a device that takes a hole for a failure is logged once, with the way out', async () => {
  const { unit, device } = open({}, pointsAt([0, 2]));
  unit.fault = () => exception(4);
  await device.poll();
  await device.poll();
  expect(device.logged).toEqual([expect.stringMatching(/cannot read p0, p2 .*try max_gap: 0/)]);
});

test('one stray refusal teaches nothing', async () => {
  const { unit, device } = open({ 0: [1, 2, 3] }, pointsAt([0, 2]));
  unit.fault = () => unit.requests.length === 1 && exception(2);
  expect(await device.poll()).toEqual({ p0: 1, p2: 3 });
  await device.poll();
  expect(device.asked).toEqual([[0, 3]]);
});

test('a device that refuses everything while it starts is whole in the poll after', async () => {
  const { unit, device } = open({ 0: [1, 2, 3] }, pointsAt([0, 1, 2]));
  unit.fault = () => exception(2);
  await device.poll();
  await device.poll();
  expect(device.asked).toHaveLength(1);
  unit.fault = () => undefined;
  expect(await device.poll()).toEqual({ p0: 1, p1: 2, p2: 3 });
  expect(device.asked.at(-1)).toEqual([0, 3]);
});

test('a device that falls silent during the search is down, and is asked no more in that poll', async () => {
  const { unit, device } = open({ 0: 1, 2: 3 }, pointsAt([0, 2]));
  unit.fault = () => unit.requests.length > 2 && SILENCE;
  expect(await device.poll()).toEqual({ p0: { bad: 'timeout' }, p2: { bad: 'timeout' } });
  expect([device.state, device.asked.length]).toEqual(['down', 3]);
});

test('whatever the holes, the limit and the passing faults, every point that is there ends good and right', async () => {
  const SIZE = 300;
  const point = fc.record({
    address: fc.nat(SIZE - 10),
    type: fc.constantFrom('uint16', 'uint32'),
    factor: fc.option(fc.integer({ min: 2, max: 6 }), { nil: undefined, freq: 2 }),
  });
  const scene = fc.record({
    typed: fc.array(point, { minLength: 1, maxLength: 80, size: 'max' }),
    holes: fc.array(fc.nat(SIZE), { maxLength: 60, size: 'max' }),
    limit: fc.integer({ min: 1, max: 125 }),
    max_gap: fc.constantFrom(0, 3, 20, 125),
    busy: fc.array(fc.nat(150)),
  });
  const property = fc.asyncProperty(scene, async ({ typed, holes, limit, max_gap, busy }) => {
    const points = typed.map(({ address, type, factor }) => ({
      table: 'holding',
      address,
      type,
      scale_factor_address: factor && address + factor,
    }));
    // Each register is also a fit scale factor, and differs from its neighbours.
    const word = (address) => address % 7;
    const holding = Object.fromEntries(range(SIZE).flatMap((at) => (holes.includes(at) ? [] : [[at, word(at)]])));
    const { unit, device } = open(holding, { ...points }, { limit, max_gap });
    unit.fault = () => busy.includes(unit.requests.length) && exception(6);
    const truth = points.map((point) => {
      const { start, end } = spanOf(point);
      if (end - start > limit || holes.some((hole) => hole >= start && hole < end)) return { bad: 'unsupported' };
      const { address, type, scale_factor_address: factor } = point;
      const raw = type === 'uint16' ? word(address) : 65_536 * word(address) + word(address + 1);
      return raw * 10 ** (factor ? word(factor) : 0);
    });

    for (let poll = 0; poll < 12 + busy.length; poll++) {
      const values = await device.poll();
      expect(Object.keys(values)).toHaveLength(points.length);
      const settled = truth.map((right, index) => (values[index].bad === 'refused' ? right : values[index]));
      expect(settled).toEqual(truth);
      expect(device.asked.length).toBeLessThanOrEqual(points.length + LEARNING_REQUESTS + 12);
    }
    unit.fault = () => undefined;
    expect(await device.poll()).toEqual({ ...truth });
    if (truth.every(({ bad }) => bad)) return;
    for (const [address, count] of device.asked)
      expect(await unit.read('holding', address, count)).toBeInstanceOf(Buffer);
  });
  await fc.assert(property, { seed: 502, numRuns: 150 });
});
