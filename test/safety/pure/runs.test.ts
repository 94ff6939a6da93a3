import { expect, test } from 'vitest';
import { runWritten } from '../../../src/safety/runs.ts';
import { flight, limitOf, NOW, stateWith } from './situation.ts';

test.for([
  ['off', [0], NOW],
  ['on and off', [3, 0], NOW],
  ['on', [3], 7],
])(
  'a write of "on" to a running point, after unconfirmed writes of %s, counts from the right time',
  ([, unconfirmed, since]) => {
    const state = stateWith({ run: { isOn: true, since: 7 }, unconfirmed });
    expect(runWritten(limitOf({ min_on: '5m' }), state, flight(2), NOW, false)).toEqual({ isOn: true, since });
  },
);
