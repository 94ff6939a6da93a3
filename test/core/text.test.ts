import { expect, test } from 'vitest';
import { formatDuration, parseDuration } from '../../src/core/duration.ts';
import { printable } from '../../src/core/text.ts';

test('durations are read as people type them, and a bare number is none', () => {
  expect(['500ms', '30S', '1.5h', '1h30m', '15 min', '7d'].map(parseDuration)).toEqual([
    500, 30e3, 54e5, 54e5, 9e5, 6048e5,
  ]);
  for (const text of ['', '30', '-5m', '5 months', 'm', '1,5h', '5mx']) expect(parseDuration(text)).toBeUndefined();
});

test('a duration is shown in its two largest units', () => {
  expect([0, 999, 209_000, 3_605_000, 90_061_000].map(formatDuration)).toEqual(['0ms', '999ms', '3m29s', '1h', '1d1h']);
});

test('text from outside cannot start a line or steer the terminal', () => {
  expect(printable('a\n<3>b\u001b[2J\u009b\u202e 21 °C')).toBe('a\\u000a<3>b\\u001b[2J\\u009b\\u202e 21 °C');
});
