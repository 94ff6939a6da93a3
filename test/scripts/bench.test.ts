import { expect, test } from 'vitest';
import { NAMES, valueAt } from '../../scripts/bench/load.ts';
import { againstTelegraf } from '../../scripts/bench/rows/cpu.ts';
import { Subscriber } from '../../scripts/bench/subscriber.ts';
import { missedBetween } from '../../scripts/bench/trial.ts';

test('the subscriber counts a wrong value, a missing one and a lost poll, and a repeat not at all', () => {
  const subscriber = new Subscriber();
  function send(read, changes = {}) {
    const values = Object.fromEntries(NAMES.map((name, point) => [name, valueAt(7, read, point)]));
    subscriber.hear('bench/telemetry/d7', JSON.stringify({ values: { ...values, ...changes } }));
    return [subscriber.values, subscriber.faults];
  }
  expect(send(1)).toEqual([50, 0]);
  expect(send(1)).toEqual([50, 0]);
  expect(send(2, { p3: valueAt(7, 2, 3) + 0.001, p4: undefined })).toEqual([98, 2]);
  expect(send(4)).toEqual([148, 52]);
});

test('a device notices a skipped poll and a silence, and not a late poll', () => {
  const first = { count: 5, lastAt: 1000 };
  expect(missedBetween(first, { count: 15, lastAt: 11_300 }, 12_200)).toBe(0);
  expect(missedBetween(first, { count: 14, lastAt: 11_000 }, 11_500)).toBe(1);
  expect(missedBetween(first, { count: 15, lastAt: 11_000 }, 15_000)).toBe(3);
});

test('a target is met only against a peer, in full time, and with nothing lost', () => {
  const stretch = (cpuMs, lost = 0) => ({ cpuMs, values: 1000, lost, missedPolls: 0 });
  const verdict = (own, peer, isShort = false) => againstTelegraf('CPU', 'memory', own, peer, isShort).verdict;
  expect([
    verdict(stretch(5), stretch(10)),
    verdict(stretch(7), stretch(10)),
    verdict(stretch(5, 1), stretch(10)),
    verdict(stretch(5), stretch(10), true),
    verdict(stretch(5), undefined),
  ]).toEqual(['met', 'missed', 'missed', 'short run', 'unmeasured']);
});
