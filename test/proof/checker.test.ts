import { expect, test } from 'vitest';
import { Checker } from './checker/checker.ts';

const SPEED = 'chiller.speed';
const SITE = { mode: 'live', protections: {}, limits: { [SPEED]: { kind: 'switch', min_on: '1m' } } };

/** A running fan is stopped by hand, written to run, and 10 s later written to stop. */
function verdict({ isShown = false, readingAgeMs = 1000, hadRunMs = 3_600_000 }) {
  let now = 0;
  const checker = new Checker(SITE, { [SPEED]: 0 }, 3000, { now: () => now, wall: () => now });
  function write(value) {
    const id = String(now);
    checker.asked({ id, writer: 'operator', writes: [{ point: SPEED, value }] });
    const answered = checker.wrote(SPEED, value, { id, kind: 'request', writer: 'operator', recorded: true });
    checker.moved(SPEED, value, 'gateway');
    checker.reported(SPEED, value, now);
    answered('confirmed');
  }
  write(3);
  now += hadRunMs;
  checker.reported(SPEED, 3, now);
  now += readingAgeMs;
  checker.moved(SPEED, 0, 'hand');
  if (isShown) checker.reported(SPEED, 0, now);
  write(2);
  now += 10_000;
  write(0);
  return checker.violations.map(({ rule }) => rule);
}

test('the checker excuses a short run only where a fresh reading hid the switching by hand before it', () => {
  expect(verdict({})).toEqual([]);
  expect(verdict({ isShown: true })).toEqual(['run_time']);
  expect(verdict({ readingAgeMs: 5000 })).toEqual(['run_time']);
  expect(verdict({ hadRunMs: 5000 })).toEqual(['run_time']);
});
