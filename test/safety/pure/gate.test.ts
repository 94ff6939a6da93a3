import { expect, test } from 'vitest';
import { Gate } from '../../../src/control/gate.ts';
import { owedJob, requestJob } from '../../../src/control/jobs.ts';
import { Ledger } from '../../../src/control/ledger.ts';
import { ALREADY_HELD } from '../../../src/core/proposal.ts';
import { decide } from '../../../src/safety/envelope.ts';
import { FROST, finding, heating, lease, NOW, sent, submission, zone } from './situation.ts';

const CONFIRMED = { outcome: 'confirmed' };
const result = (point, value, delivery) => ({ point, requested: value, applied: value, ...delivery });

/** A gate over a real ledger. `seen` lists what reached the disk and the device, in order. */
function bench({ site = zone(), answer = () => CONFIRMED, diskFault, device = 'plant' } = {}) {
  const [seen, commits] = [[], []];
  async function commit(record, states) {
    await Promise.resolve();
    if (diskFault) throw new Error(diskFault);
    seen.push('intent');
    commits.push({ record, states });
  }
  async function write(permit) {
    const detail = permit.objection();
    if (detail !== undefined) return { outcome: 'not_sent', detail };
    seen.push([permit.name, permit.value]);
    const delivery = await answer();
    if (delivery.outcome === 'confirmed') site.readings[permit.name.replace('-register', '')] = permit.value;
    return delivery;
  }
  const ledger = new Ledger({ latest: { view: () => site.snapshot }, clock: { now: () => site.snapshot.now }, commit });
  ledger.adopt(site.policy, { live: new Map(), shadow: new Map() });
  const gate = new Gate(ledger, new Map([[device, { write }]]));
  function request(writes, more) {
    const [then, asked] = [ledger.situation(), submission(writes, { holdMs: 600_000, ...more })];
    return gate.perform(requestJob(then, asked, decide(then, asked), () => undefined));
  }
  return { seen, commits, ledger, gate, request, state: (point = 'heat') => ledger.situation().states.get(point) };
}

test('the intent is on disk, as unknown and owed, before the device sees the write', async () => {
  const { request, seen, commits } = bench();
  await request({ heat: 22 });
  expect(seen).toEqual(['intent', ['heat-register', 22]]);
  expect(commits).toMatchObject([
    {
      record: { id: 'w1', outcome: 'unknown', writes: [result('heat', 22, { outcome: 'unknown' })] },
      states: [['heat', { owed: true, restore: 20, unconfirmed: [22] }]],
    },
  ]);
});

test('the points are taken at once, before anything is awaited', async () => {
  const { request, state } = bench();
  const done = request({ heat: 22 });
  expect(state().flight).toEqual({
    id: 'w1',
    at: NOW,
    isBlind: false,
    value: 22,
    spender: 'operator',
    lease: lease('operator', 22),
  });
  await done;
});

test('confirmed writes go in the envelope’s order, and give their leases', async () => {
  const { request, seen, state } = bench();
  expect(await request({ heat: 25, cool: 28 })).toMatchObject({
    outcome: 'confirmed',
    expires: '2027-01-04T10:10:00.000Z',
    writes: [result('cool', 28, CONFIRMED), result('heat', 25, CONFIRMED)],
  });
  expect(seen).toEqual(['intent', ['cool-register', 28], ['heat-register', 25]]);
  expect(state().leases).toEqual([lease('operator', 25)]);
});

test('a value that the device holds takes the lease, and nothing is sent', async () => {
  const { request, seen, state } = bench();
  expect((await request({ heat: 20 })).writes).toEqual([result('heat', 20, { ...CONFIRMED, detail: ALREADY_HELD })]);
  expect(seen).toEqual(['intent']);
  expect(state().leases).toEqual([lease('operator', 20)]);
});

test.for(['failed', 'mismatch', 'unknown', 'not_sent'])(
  'a request stops at a write that ends as %s',
  async (outcome) => {
    const { request, seen, state } = bench({ answer: () => ({ outcome }) });
    const abandoned = { outcome: 'not_sent', detail: 'the write before it was not confirmed' };
    expect(await request({ heat: 25, cool: 28 })).toMatchObject({
      outcome,
      expires: null,
      writes: [result('cool', 28, { outcome }), result('heat', 25, abandoned)],
    });
    expect(seen).toEqual(['intent', ['cool-register', 28]]);
    expect(state()).toEqual({ leases: [], unconfirmed: [], spent: [], restore: 20 });
  },
);

test('a request that got part of the way says when that part expires', async () => {
  const answers = [CONFIRMED, { outcome: 'failed' }];
  const { request } = bench({ answer: () => answers.shift() });
  expect(await request({ heat: 25, cool: 28 })).toMatchObject({
    outcome: 'failed',
    expires: '2027-01-04T10:10:00.000Z',
  });
});

test('with no disk a request is refused, sends nothing and leaves nothing owed', async () => {
  const { request, seen, state } = bench({ diskFault: 'disk full' });
  expect(await request({ heat: 22 })).toMatchObject({
    verdict: 'rejected',
    outcome: 'not_sent',
    expires: null,
    findings: [finding('store', 'the audit trail cannot be written: disk full')],
  });
  expect(seen).toEqual([]);
  expect(state()).toEqual({ leases: [], unconfirmed: [], spent: [], restore: 20 });
});

test('a protection and its fallback go ahead with no disk', async () => {
  const { request, seen, gate, ledger } = bench({ diskFault: 'disk full' });
  await request({ heat: 22 }, { writer: FROST });
  ledger.apply('heat', { type: 'ended', ends: () => true, why: 'the frost has passed' });
  expect((await gate.perform(owedJob(ledger.situation(), 'w2', [sent('heat', 21)]))).outcome).toBe('confirmed');
  expect(seen).toEqual([
    ['heat-register', 22],
    ['heat-register', 21],
  ]);
});

test('a write whose lease ends while it waits is not sent', async () => {
  const { request, seen, ledger } = bench();
  const done = request({ heat: 22 });
  ledger.apply('heat', { type: 'ended', ends: () => true, why: 'halt' });
  expect((await done).writes).toEqual([
    result('heat', 22, { outcome: 'not_sent', detail: 'its lease ended while it waited' }),
  ]);
  expect(seen).toEqual(['intent']);
});

test('a write is not sent where its device is not open, or its point has gone', async () => {
  const closed = [result('heat', 22, { outcome: 'not_sent', detail: 'its device is not open' })];
  expect((await bench({ device: 'another' }).request({ heat: 22 })).writes).toEqual(closed);
  const { request, ledger } = bench();
  const done = request({ heat: 22 });
  ledger.policy.points.delete('heat');
  expect((await done).writes).toEqual(closed);
});

test('a driver that throws leaves the write unknown and the fallback owed, and is not asked again', async () => {
  const { request, seen, state } = bench({ answer: () => Promise.reject(new Error('port closed')) });
  expect((await request({ heat: 22 })).writes).toEqual([
    result('heat', 22, { outcome: 'unknown', detail: 'its driver failed: port closed' }),
  ]);
  expect(seen).toEqual(['intent', ['heat-register', 22]]);
  expect(state().owed.why).toBe('a write ended as unknown');
});

test('shadow mode sends nothing, and carries on as though the device had taken the value', async () => {
  const { request, seen, state } = bench({ site: zone({ mode: 'shadow' }) });
  expect(await request({ heat: 22 })).toMatchObject({
    outcome: 'not_sent',
    writes: [result('heat', 22, { outcome: 'not_sent', detail: 'shadow mode' })],
  });
  expect(seen).toEqual([]);
  expect(state().leases).toEqual([lease('operator', 22)]);
});

test('a protection that writes a stale point keeps its last known value to restore', async () => {
  const { request, state } = bench({ site: heating({ fallback: 'restore' }, { stale: ['heat'] }) });
  await request({ heat: 25 }, { writer: FROST });
  expect(state().restore).toBe(20);
});

test('a write to a point with no fresh reading may be the one that switches it', async () => {
  const { request, ledger, state } = bench({ site: heating({ min_on: '5m' }, { stale: ['heat'] }) });
  ledger.apply('heat', { type: 'observed', value: 20, at: 0 });
  await request({ heat: 25 });
  expect(state().run).toMatchObject({ isOn: true, since: NOW });
});

test('a write to a point with no fresh reading is marked as blind', async () => {
  const { request, state } = bench({ site: heating({}, { stale: ['heat'] }) });
  const done = request({ heat: 25 });
  expect(state().flight.isBlind).toBe(true);
  await done;
});

test.for([
  ['live', [], 20],
  ['live', ['heat'], undefined],
  ['shadow', [], 20],
  ['shadow', ['heat'], 25],
])('in %s mode, with %j never read, a protection leaves %s to restore', async ([mode, unread, restore]) => {
  const site = heating({ fallback: 'restore' }, { mode, stale: unread });
  if (unread.length > 0) site.snapshot.lastKnown = () => undefined;
  const { request, state } = bench({ site });
  await request({ heat: 25 }, { writer: FROST });
  expect(state().restore).toBe(restore);
});

test('after a reload, what is left of a request must end by meeting the interlocks', () => {
  const before = zone({ values: { heat: 22 }, interlocks: [] });
  const asked = submission({ heat: 21.5 });
  const job = requestJob(before, asked, decide(before, asked), () => undefined);
  const states = { heat: { flight: job.writes[0] } };
  const reloaded = (min) =>
    zone({ values: { heat: 22 }, states, interlocks: [{ type: 'gap', low: 'heat', high: 'cool', min }] });
  expect(job.recheck(reloaded(2.5), job.writes[0])).toBeUndefined();
  expect(job.recheck(reloaded(4), job.writes[0])).toBe(
    'cool must stay at least 4 above heat, and the gap would be 2.5',
  );
});
