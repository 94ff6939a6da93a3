import { expect, test } from 'vitest';
import { awaitingApproval, decide, recheck } from '../../../src/safety/envelope.ts';
import {
  AGENT,
  accepted,
  ask,
  FROST,
  finding,
  flight,
  HEAT,
  heating,
  lease,
  NOW,
  refused,
  sent,
  situation,
  submission,
  unsent,
  zone,
} from './situation.ts';

const clamped = (value, ...why) => ({ kind: 'clamped', writes: [sent('heat', value)], findings: [finding(...why)] });
const rounding = (nearest, more = {}) => ({ points: { heat: { nearest } }, ...more });

test('only a point with a limit can be written', () => {
  const message = 'it has no entry under "limits" in the site file, so nothing may write it';
  expect(ask(heating(), { cool: 24 })).toEqual(refused('allow_list', message, 'cool'));
  expect(ask(heating(), { heaat: 22 })).toEqual(
    refused('allow_list', 'there is no such point; did you mean "heat"?', 'heaat'),
  );
});

test('only its listed writers and the protections may write a point', () => {
  const message = 'agent:other is not among its writers: operator, scada, agent:comfort';
  expect(ask(heating(), { heat: 22 }, { writer: 'agent:other' })).toEqual(refused('writers', message));
  for (const writer of [AGENT, FROST])
    expect(ask(heating(), { heat: 22 }, { writer })).toEqual(accepted(sent('heat', 22)));
});

test('a request may name a point only once', () => {
  const writes = [22, 23].map((value) => ({ point: 'heat', value }));
  const twice = finding('duplicate', 'the request names it more than once');
  expect(decide(heating(), submission({}, { writes }))).toEqual({ kind: 'rejected', findings: [twice, twice] });
});

test('a proposal is good up to the moment that its readings go out of date', () => {
  expect(ask(heating(), { heat: 22 }, { staleAt: NOW }).kind).toBe('accepted');
  expect(ask(heating(), { heat: 22 }, { staleAt: NOW - 1 })).toEqual(
    refused('proposal_age', 'the readings behind it went out of date 1ms ago'),
  );
});

test.for([
  [Number.NaN, 'NaN'],
  [Number.POSITIVE_INFINITY, 'Infinity'],
  [null, 'null'],
  [undefined, 'undefined'],
  ['21', '"21"'],
  [true, 'true'],
  [[21], 'a list or a table'],
])('a number is not %j', ([value, shown]) => {
  expect(ask(heating(), { heat: value })).toEqual(refused('finite', `${shown} is not a finite number, such as 21.5`));
});

test('a relay takes only true or false, a text only text, and an enumeration only its own', () => {
  const site = situation({ fan: {}, label: {}, program: {} });
  expect(ask(site, { fan: 1 })).toEqual(refused('type', '1 is not true or false', 'fan'));
  expect(ask(site, { label: 4006381333931 })).toEqual(refused('type', '4006381333931 is not text', 'label'));
  expect(ask(site, { program: 'ecco' })).toEqual(
    refused('register', 'the device cannot hold "ecco"; did you mean "eco"?', 'program'),
  );
  expect(ask(site, { fan: true, label: 'any', program: 'eco' })).toEqual(
    accepted(sent('fan', true), sent('label', 'any'), sent('program', 'eco')),
  );
});

test('a range includes both its ends, and nothing beyond', () => {
  for (const heat of [16, 16.01, 25.99, 26]) expect(ask(heating(), { heat })).toEqual(accepted(sent('heat', heat)));
  expect(ask(heating(), { heat: 15.99 })).toEqual(refused('min', '15.99 °C is under the minimum of 16 °C'));
  expect(ask(heating(), { heat: 26.01 })).toEqual(refused('max', '26.01 °C is over the maximum of 26 °C'));
});

test('a value out of range is refused for that alone, though the register would round it back in', () => {
  const site = heating({ max_step: 1 }, rounding(Math.round));
  expect(ask(site, { heat: 26.2 })).toEqual(refused('max', '26.2 °C is over the maximum of 26 °C'));
});

test('a list of values allows those and no others', () => {
  const site = situation({ car: { values: [-6, 0, 16] } });
  for (const car of [-6, 0, 16]) expect(ask(site, { car })).toEqual(accepted(sent('car', car)));
  expect(ask(site, { car: 5 })).toEqual(refused('values', '5 is not among the allowed values: -6, 0, 16', 'car'));
});

test('bounds, steps and rounding are for numbers, and leave a relay or a text alone', () => {
  const limit = { min: 2, max: 3, max_step: 0.5, clamp: true };
  const site = situation({ fan: limit, label: limit }, { points: { fan: { nearest: Math.round } } });
  expect(ask(site, { fan: true, label: '7' })).toEqual(accepted(sent('fan', true), sent('label', '7')));
});

test('a value is judged, and sent, as the register would hold it', () => {
  expect(ask(heating({}, rounding(Math.round)), { heat: 22.4 })).toEqual(accepted(sent('heat', 22)));
  expect(ask(heating({ max: 25.6 }, rounding(Math.round)), { heat: 25.6 })).toEqual(
    refused('max', '26 °C is over the maximum of 25.6 °C'),
  );
  expect(
    ask(
      heating(
        {},
        rounding(() => undefined),
      ),
      { heat: 22 },
    ),
  ).toEqual(refused('register', 'the device cannot hold 22 °C'));
});

test('clamping cuts a number to range and step, and says which', () => {
  const site = (more) => heating({ clamp: true, ...more });
  expect(ask(site(), { heat: 22 })).toEqual(accepted(sent('heat', 22)));
  expect(ask(site(), { heat: 30 })).toEqual(clamped(26, 'max', '30 °C is over the maximum of 26 °C'));
  expect(ask(site(), { heat: 3 })).toEqual(clamped(16, 'min', '3 °C is under the minimum of 16 °C'));
  expect(ask(site({ max_step: 2 }), { heat: 21 })).toEqual(accepted(sent('heat', 21)));
  expect(ask(site({ max_step: 2 }), { heat: 25 })).toEqual(
    clamped(22, 'max_step', 'a step of 5 (20 → 25 °C) is over the limit of 2'),
  );
  expect(ask(site({ max_step: 2 }), { heat: 17 })).toEqual(
    clamped(18, 'max_step', 'a step of 3 (20 → 17 °C) is over the limit of 2'),
  );
});

test('clamping cuts an exempt writer to the range alone, and its ramp still goes in steps', () => {
  const site = heating({ clamp: true, max_step: 2, exempt: ['operator'] });
  expect(ask(site, { heat: 25 })).toEqual(accepted(sent('heat', 25)));
  expect(ask(site, { heat: 30 })).toEqual(clamped(26, 'max', '30 °C is over the maximum of 26 °C'));
  expect(ask(site, { heat: 25 }, { isRamp: true }).writes).toEqual([sent('heat', 22)]);
});

test('clamping invents no step for a point with no fresh reading', () => {
  expect(ask(heating({ clamp: true, max_step: 2 }, { stale: ['heat'] }), { heat: 25 })).toEqual(
    refused('max_step', "it has no fresh reading, so the step to 25 can't be held to 2"),
  );
});

test('a ramp takes one legal step, and never heads out of range', () => {
  const ramp = (site, heat) => ask(site, { heat }, { isRamp: true });
  expect(ramp(heating({ max_step: 2 }), 25).writes).toEqual([sent('heat', 22)]);
  expect(ramp(heating({ max_step: 2, clamp: true }), 27)).toEqual(refused('max', '27 °C is over the maximum of 26 °C'));
  expect(ramp(heating({ max_step: 2 }, { values: { heat: 5 } }), 25).writes).toEqual([sent('heat', 16)]);
});

test('where the register would round a step past its limit, a ramp takes a shorter one', () => {
  const ramp = (max_step, nearest) => ask(heating({ max_step }, rounding(nearest)), { heat: 25 }, { isRamp: true });
  expect(ramp(1.6, Math.round).writes).toEqual([sent('heat', 21)]);
  expect(ramp(2, () => 25)).toEqual(refused('max_step', 'a step of 5 (20 → 25 °C) is over the limit of 2'));
});

test('a value that the device holds is not sent again, unless it is an action or an earlier write may yet land', () => {
  expect(ask(heating(), { heat: 20 })).toEqual(accepted(unsent('heat', 20)));
  expect(ask(heating({}, { state: { unconfirmed: [20] } }), { heat: 20 })).toEqual(accepted(unsent('heat', 20)));
  for (const site of [
    heating({ kind: 'action' }),
    heating({}, { state: { unconfirmed: [20, 23] } }),
    heating({}, { stale: ['heat'] }),
  ]) {
    expect(ask(site, { heat: 20 })).toEqual(accepted(sent('heat', 20)));
  }
});

test('one refused write refuses them all, and only its findings are given', () => {
  expect(ask(zone({}, { clamp: true }), { heat: 3, cool: 31 })).toEqual(
    refused('max', '31 °C is over the maximum of 30 °C', 'cool'),
  );
});

test('a request is all live or all shadow', () => {
  const message = 'it is in shadow mode and other points of the request are live, so ask for them apart';
  const writes = { heat: 21, cool: 25 };
  expect(ask(zone({}, { mode: 'shadow' }), writes)).toEqual(refused('mode', message));
  expect(ask(zone({ mode: 'shadow' }), writes)).toEqual(accepted(sent('heat', 21), sent('cool', 25)));
});

test('in shadow mode a lease stands in for the write, but never for a fresh reading', () => {
  const site = (more) => heating({ max_step: 1 }, { state: { leases: [lease('operator', 23)] }, ...more });
  expect(ask(site({ mode: 'shadow' }), { heat: 24 })).toEqual(accepted(sent('heat', 24)));
  expect(ask(site(), { heat: 24 })).toEqual(refused('max_step', 'a step of 4 (20 → 24 °C) is over the limit of 1'));
  expect(ask(site({ mode: 'shadow', stale: ['heat'] }), { heat: 24 })).toEqual(
    refused('max_step', "it has no fresh reading, so the step to 24 can't be held to 1"),
  );
});

test('a listed writer needs approval for all but the renewal of its own lease', () => {
  const waits = (leases, write, writer = AGENT) =>
    awaitingApproval(heating({ needs_approval: [AGENT] }, { state: { leases } }), writer, [write]);
  const own = [lease(AGENT, 20)];
  expect(waits(own, sent('heat', 22))).toEqual(['heat']);
  expect(waits([], unsent('heat', 20))).toEqual(['heat']);
  expect(waits([lease('scada', 20)], unsent('heat', 20))).toEqual(['heat']);
  expect(waits(own, unsent('heat', 20))).toEqual([]);
  expect(waits([], sent('heat', 22), 'operator')).toEqual([]);
  expect(waits([], sent('cool', 22))).toEqual([]);
});

const WAITING = { flight: flight(22, { lease: lease('scada', 22) }) };
const again = (site, point = 'heat') => recheck(site, { point, value: 22 }, 'scada');

test('at the head of the queue, a write still needs its limit, its writer and its lease', () => {
  const gone = 'the site file no longer allows it';
  expect(again(heating({}, { state: WAITING }))).toBeUndefined();
  expect(again(heating({ writers: ['operator'] }, { state: WAITING }))).toBe(gone);
  expect(again(situation({}))).toBe(gone);
  expect(again(situation({ removed: HEAT }), 'removed')).toBe(gone);
  expect(again(heating({}, { state: { flight: flight(22) } }))).toBe('its lease ended while it waited');
  expect(again(heating())).toBe('its lease ended while it waited');
  expect(again(heating({ kind: 'switch' }))).toBeUndefined();
});

test('at the head of the queue, range, required inputs and interlocks are checked again', () => {
  const when = [{ point: 'outside', above: 18, max: 21 }];
  const blind = { state: WAITING, stale: ['outside'] };
  expect(again(heating({ when }, blind))).toBe(
    '22 °C is over the maximum of 21 °C while outside is above 18, for all that is known',
  );
  expect(again(heating({ requires: ['outside'] }, blind))).toBe(
    'it requires a fresh reading of outside, which is stale',
  );
  const states = { heat: WAITING, cool: { leases: [lease('operator', 28)] } };
  expect(again(zone({ states, values: { cool: 23 } }, {}, { mode: 'shadow' }))).toBe(
    'cool must stay at least 2 above heat, and the gap would be 1',
  );
});
