import { expect, test } from 'vitest';
import { after, ended, payment, request, sending, settled } from './events.ts';
import { AGENT, DAY, FROST, flight, HOUR, lease, MINUTE, NOW, owing, SECOND, stateWith } from './situation.ts';

const [OPERATOR, SCADA, COMFORT] = [lease('operator', 24), lease('scada', 23), lease(AGENT, 22)];
const spend = (writer, ago = 0) => ({ writer, at: NOW - ago });

test('sending grants nothing yet, and spends the writer’s budget', () => {
  const write = request('scada', 23);
  expect(after({}, {}, sending(write, 20))).toEqual({
    leases: [],
    unconfirmed: [],
    flight: write,
    restore: 20,
    spent: [spend('scada')],
  });
  expect(after({}, {}, sending(payment(21))).spent).toEqual([]);
});

test('the value to restore is the one from before an unbroken run of leases', () => {
  const restore = (state) => after({}, state, sending(request('scada', 23), 20)).restore;
  for (const taken of [{ leases: [COMFORT] }, { owed: owing() }, { flight: flight(22) }]) {
    expect(restore({ ...taken, restore: 18 })).toBe(18);
    expect(restore(taken)).toBe(20);
  }
  expect(restore({ restore: 18 })).toBe(20);
});

test('spending is remembered for a day, and for one budget’s worth of each writer’s own', () => {
  const kept = (limit, spent) => after(limit, { spent }, sending(request('scada', 23))).spent.slice(0, -1);
  expect(kept({}, [spend(AGENT, DAY), spend(AGENT, DAY - 1)])).toEqual([spend(AGENT, DAY - 1)]);
  const spent = [spend('scada', 5), spend('scada', 4), spend('scada', 3), spend(AGENT, 2), spend(AGENT, 1)];
  expect(kept({ max_writes_per_day: 2 }, spent)).toEqual(spent.slice(1));
  expect(kept({}, spent)).toEqual(spent.slice(2));
});

test('a write that waited for its bus spends its interval from when it ended, and a fallback moves none', () => {
  const earlier = [spend(AGENT, HOUR)];
  const spent = (write) => after({}, { spent: earlier }, sending(write), settled('confirmed')).spent;
  expect(spent(request('scada', 23, { at: NOW - MINUTE }))).toEqual([...earlier, spend('scada')]);
  expect(spent(payment(21))).toEqual(earlier);
});

test('a confirmation grants the lease in place of the writer’s last, strongest first, and ends all doubt', () => {
  const before = { leases: [lease('scada', 17), COMFORT], owed: owing(), unconfirmed: [19], late: flight(19) };
  expect(after({}, { ...before, flight: request('scada', 23) }, settled('confirmed'))).toEqual(
    stateWith({ leases: [SCADA, COMFORT], confirmed: { value: 23, at: NOW } }),
  );
});

test('a confirmed hand-back clears the debt and keeps the leases', () => {
  expect(after({}, { leases: [COMFORT], owed: owing(), flight: payment(22) }, settled('confirmed'))).toEqual(
    stateWith({ leases: [COMFORT], confirmed: { value: 22, at: NOW } }),
  );
});

test('each step of a ramp leaves the rest owed, one ramp time later', () => {
  const rest = (limit) =>
    after(limit, { owed: owing('released', { tries: 3 }), flight: payment(23) }, settled('confirmed')).owed;
  expect(rest({ fallback_ramp: '1m' })).toEqual(owing('released', { notBefore: NOW + MINUTE }));
  expect(rest({})).toEqual(owing('released', { notBefore: NOW }));
});

test('a lease that ends during its write is never granted, and the fallback is owed at once', () => {
  const story = (who) =>
    after({ fallback_ramp: '1m' }, { flight: request('scada', 23) }, ended(who), settled('confirmed'));
  const confirmed = { value: 23, at: NOW };
  expect(story('scada')).toEqual(stateWith({ confirmed, owed: owing('the lease ended during its write') }));
  expect(story(AGENT)).toEqual(stateWith({ confirmed, leases: [SCADA] }));
});

test.for(['failed', 'not_sent'])('a request that ends as %s changes nothing, and spends nothing', (outcome) => {
  const before = { leases: [COMFORT], restore: 20, spent: [spend(AGENT, 2), spend(AGENT, 1)] };
  for (const write of [request('scada', 23), flight(22, { lease: COMFORT })]) {
    expect(after({}, before, sending(write), settled(outcome))).toEqual(stateWith(before));
  }
});

test.for(['mismatch', 'unknown'])(
  'a request that ends as %s loses the writer its lease, and the point is owed',
  (outcome) => {
    const write = request('scada', 25);
    expect(
      after(
        {},
        { leases: [SCADA, COMFORT], owed: owing('earlier', { tries: 4 }), flight: write },
        settled(outcome, 'no reply'),
      ),
    ).toEqual(
      stateWith({
        leases: [COMFORT],
        late: write,
        unconfirmed: [25],
        unconfirmedAt: NOW,
        owed: { why: `a write ended as ${outcome}`, tries: 0, notBefore: NOW + 2 * SECOND, obstacle: 'no reply' },
      }),
    );
  },
);

test.for([
  ['unknown', MINUTE],
  ['not_sent', MINUTE],
  ['failed', 15 * MINUTE],
  ['mismatch', 15 * MINUTE],
])('an owed write that ends as %s stays owed, and backs off to %i ms', ([outcome, longest]) => {
  const retry = (owed) => after({}, { leases: [COMFORT], owed, flight: payment(22) }, settled(outcome));
  expect(retry(owing('released', { tries: 1 })).owed).toEqual({
    why: 'released',
    tries: 2,
    notBefore: NOW + 8 * SECOND,
    obstacle: outcome,
  });
  expect(retry(owing('released', { tries: 5000 }))).toMatchObject({
    leases: [COMFORT],
    owed: { notBefore: NOW + longest },
  });
  expect(retry(undefined).owed).toMatchObject({ why: `a write ended as ${outcome}`, tries: 1 });
});

test('an outcome with no write under way changes nothing', () => {
  expect(after({}, {}, settled('unknown'))).toEqual(stateWith());
});

test('of unconfirmed numbers the extremes are kept, and of texts the last 16', () => {
  const doubts = (values) =>
    after({}, {}, ...values.flatMap((value) => [sending(flight(value)), settled('unknown')])).unconfirmed;
  expect(doubts([22, 25, 18, 20])).toEqual([18, 25]);
  expect(doubts([true, false, true])).toEqual([true, false]);
  const texts = [...'abcdefghijklmnopq'];
  expect(doubts(texts)).toEqual(texts.slice(1));
});

test('the point is owed only when the top lease ends, and only if there is something to write', () => {
  const leases = [SCADA, COMFORT];
  expect(after({}, { leases }, ended('scada'))).toEqual(stateWith({ leases: [COMFORT], owed: owing('released') }));
  expect(after({}, { leases }, ended(AGENT))).toEqual(stateWith({ leases: [SCADA] }));
  expect(after({ fallback: 'hold' }, { leases: [SCADA] }, ended('scada'))).toEqual(stateWith());
  expect(after({}, { flight: payment(21) }, ended('scada'))).toEqual(stateWith({ flight: payment(21) }));
});

test('hurrying makes a debt due at once, blocking notes its obstacle, and neither makes one', () => {
  const owed = owing('released', { tries: 2, notBefore: NOW });
  const [hurried, blocked] = [{ type: 'hurried' }, { type: 'blocked', obstacle: 'the gap' }];
  expect(after({}, { owed }, hurried)).toEqual(stateWith({ owed: { ...owed, notBefore: 0 } }));
  expect(after({}, { owed }, blocked)).toEqual(stateWith({ owed: { ...owed, obstacle: 'the gap', isBlocked: true } }));
  expect(after({}, {}, hurried, blocked)).toEqual(stateWith());
});

const LIMITED = { type: 'limited', now: NOW };

test('a new max_hold cuts every lease but a protection’s', () => {
  const leases = [lease(FROST, 22, NOW + DAY), lease('operator', 24, NOW + DAY), SCADA];
  expect(after({ max_hold: '1h' }, { leases }, LIMITED)).toEqual(
    stateWith({ leases: leases.with(1, lease('operator', 24, NOW + HOUR)) }),
  );
  expect(after({}, { leases }, LIMITED)).toEqual(stateWith({ leases }));
  expect(after({}, {}, LIMITED)).toEqual(stateWith());
});

test('a new list of writers ends or reorders leases, and the new holder is owed the point', () => {
  const reloaded = (writers) => after({ writers }, { leases: [OPERATOR, SCADA] }, LIMITED);
  const owed = owing('the site file changed');
  expect(reloaded(['scada'])).toEqual(stateWith({ leases: [SCADA], owed }));
  expect(reloaded(['scada', 'operator'])).toEqual(stateWith({ leases: [SCADA, OPERATOR], owed }));
  expect(reloaded(['operator'])).toEqual(stateWith({ leases: [OPERATOR] }));
});

test('a new limit retries a debt at once, or drops it where there is no fallback any more', () => {
  const owed = owing('released', { tries: 5, notBefore: NOW + MINUTE });
  expect(after({}, { owed }, LIMITED).owed).toEqual(owing('released'));
  expect(after({ fallback: 'hold' }, { owed }, LIMITED).owed).toBeUndefined();
});

test('a run is remembered only while the limit times runs', () => {
  const run = { isOn: true, since: NOW };
  expect(after({ min_off: '1m' }, { run }, LIMITED).run).toEqual(run);
  expect(after({}, { run }, LIMITED).run).toBeUndefined();
});
