import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Forwarder } from '../../src/scada/forwarder.ts';
import { Sequences } from '../../src/scada/sequences.ts';
import { Spans } from '../../src/scada/spans.ts';
import { eventually } from '../support/cli.ts';
import { keptLog } from '../support/site.ts';

const numbersOf = (spans) => spans.flatMap(([from, to]) => Array.from({ length: to - from + 1 }, (_, i) => from + i));

/** Its store has every message but those in `lost`. */
function forwarding(lost = []) {
  const read = (span) => numbersOf([span]).flatMap((number) => (lost.includes(number) ? [] : { number }));
  const store = { firstKept: 0, readTelemetry: async (span) => ({ messages: read(span), through: span[1] }) };
  const forwarder = new Forwarder({ name: 'json', store, log: keptLog().log });
  const [live, historical, waiting] = [[], [], []];
  let last = 0;
  return {
    ...{ forwarder, store, live, historical, waiting },
    offer(count) {
      for (const end = last + count; last < end; ) forwarder.offer({ number: ++last });
    },
    connect({ overlapMs = 0, answer = (done) => done() } = {}) {
      const send = ({ number }, isHistorical, done) => {
        (isHistorical ? historical : live).push(number);
        answer(done);
      };
      forwarder.up({ overlapMs, send });
    },
  };
}

test('spans hold what a set would', () => {
  const step = fc.tuple(fc.boolean(), fc.nat(30), fc.nat(4));
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const [spans, set] = [new Spans(), new Set()];
      let next = 0;
      for (const [adds, at, length] of steps) {
        const from = adds ? next + (at % 2) : at;
        const numbers = numbersOf([[from, from + length]]);
        if (adds) [next] = [from + length + 1, spans.add(from, from + length), numbers.map((each) => set.add(each))];
        else expect(spans.remove(from, from + length)).toBe(numbers.filter((each) => set.delete(each)).length);
      }
      expect([numbersOf(spans.list), spans.size]).toEqual([[...set], set.size]);
    }),
    { seed: 8 },
  );
});

test('what a connection had not acknowledged is sent again, but not what it had', () => {
  const { forwarder, offer, connect, waiting } = forwarding();
  connect({ answer: (done) => waiting.push(done) });
  offer(5);
  for (const done of waiting.slice(0, 2)) done();
  forwarder.down();
  expect([forwarder.state.owed, forwarder.backlog]).toEqual([[[3, 5]], 3]);
});

test('with no acknowledgement, a message counts as delivered only after the overlap', async () => {
  const { forwarder, offer, connect } = forwarding();
  connect({ overlapMs: 1 });
  offer(2);
  await eventually(() => expect([forwarder.step(), forwarder.state.owed][1]).toEqual([]));
  connect({ overlapMs: 3_600_000 });
  offer(2);
  forwarder.step();
  forwarder.down();
  expect(forwarder.state.owed).toEqual([[3, 4]]);
});

test('a link that cannot keep up is given no more, and gets the rest from the store', async () => {
  const { forwarder, offer, connect, waiting, live, historical } = forwarding();
  let isStuck = true;
  connect({ answer: (done) => (isStuck ? waiting.push(done) : done()) });
  offer(5010);
  expect([live.length, forwarder.backlog]).toEqual([5000, 10]);
  isStuck = false;
  for (const done of waiting) done();
  offer(1);
  await eventually(() => expect(historical).toEqual(numbersOf([[5001, 5010]])));
  expect([live.at(-1), forwarder.state.owed]).toEqual([5011, []]);
});

test('what the store has lost or given up, and what the broker refuses, is counted as dropped', async () => {
  const { forwarder, store, offer, connect, historical } = forwarding([5, 8]);
  offer(8);
  store.firstKept = 3;
  forwarder.step();
  expect(forwarder.dropped).toBe(2);
  connect({ answer: (done) => done(historical.at(-1) === 6 ? new Error('too large') : undefined) });
  await eventually(() => expect(forwarder.state).toEqual({ owed: [], dropped: 5 }));
  expect([historical, forwarder.published]).toEqual([[3, 4, 6, 7], 3]);
});

test('a seq that the disk has not set aside is not given out', async () => {
  let [saved, isFull] = [undefined, true];
  const settings = {
    readSetting: async () => saved,
    saveSetting: async (_, value) => (saved = isFull ? await Promise.reject(new Error('full')) : value),
  };
  const first = await Sequences.open(settings);
  expect(first.next('meter')).toBeNull();
  isFull = false;
  await first.reserve();
  let last;
  for (let count = 0; count < 250_000; count++) {
    last = first.next('meter');
    if (count % 10_000 === 0) await first.reserve();
  }
  expect(last).toBe(250_000);
  expect((await Sequences.open(settings)).next('meter')).toBeGreaterThan(last);
});

test('connections that end before the overlap settles still get through the backlog', async () => {
  const { forwarder, historical, offer, connect } = forwarding();
  offer(6);
  const takeThree = (done) => (historical.length % 3 === 0 ? [done(), forwarder.down()] : done());
  for (const count of [3, 6, 9]) {
    connect({ overlapMs: 60_000, answer: takeThree });
    await eventually(() => expect(historical).toHaveLength(count));
  }
  expect(historical).toEqual([1, 2, 3, 4, 5, 6, 1, 2, 3]);
});
