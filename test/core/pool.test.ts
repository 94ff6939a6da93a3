import { expect, test } from 'vitest';
import { virtualClock } from '../../src/core/clock.ts';
import { Pool } from '../../src/core/pool.ts';

function rig(settings = {}) {
  const clock = virtualClock(0);
  const made = [];
  let due;
  const after = (_, act) => {
    due = act;
    return () => (due = undefined);
  };
  function create() {
    const instance = { problem: () => instance.fault, ping: async () => instance.onPing?.() };
    instance.close = () => (instance.isClosed = true);
    made.push(instance);
    return instance;
  }
  const pool = new Pool(
    create,
    { min: 0, max: 2, idleTimeoutMs: 60, heartbeatMs: 10, ...settings },
    { ...clock, after },
  );
  async function beat(ms = 10) {
    clock.advance(ms);
    due?.();
    await new Promise(setImmediate);
  }
  return { pool, made, beat, states: () => pool.health().map(({ id, status }) => `${id} ${status}`) };
}

test('it starts with its minimum, and hands out the least used', () => {
  const { pool, made } = rig({ min: 2 });
  pool.start();
  expect(made).toHaveLength(2);
  for (let turn = 0; turn < 5; turn++) pool.take().release();
  expect(pool.health()).toMatchObject([
    { status: 'healthy', requests: 3, last_used: '1970-01-01T00:00:00.000Z' },
    { status: 'healthy', requests: 2 },
  ]);
});

test('it grows only while all are busy, and shares at its maximum', () => {
  const { pool, made } = rig();
  pool.take().release();
  const loans = [pool.take(), pool.take(), pool.take()];
  expect(loans.map(({ instance }) => made.indexOf(instance))).toEqual([0, 1, 1]);
});

test('a full pool with no healthy instance gives nothing, until the heartbeat replaces the dead', async () => {
  const { pool, made, beat, states } = rig({ min: 1, max: 1 });
  pool.start();
  made[0].fault = 'it died';
  expect(pool.take()).toBeUndefined();
  expect(pool.health()).toMatchObject([{ status: 'unhealthy', problem: 'it died' }]);
  await beat();
  expect([made[0].isClosed, states()]).toEqual([true, ['2 healthy']]);
  expect(pool.take().instance).toBe(made[1]);
});

test('a missed heartbeat makes an instance unhealthy, and its grace lets it mend', async () => {
  const { pool, made, beat, states } = rig({ min: 1, graceMs: 25, idleTimeoutMs: 1000 });
  pool.start();
  made[0].onPing = () => Promise.reject(new Error('no reply'));
  await beat();
  expect(pool.health()[0].problem).toBe('it missed a heartbeat: no reply');
  made[0].onPing = undefined;
  await beat();
  expect(states()).toEqual(['1 healthy']);
  await beat();
  made[0].fault = 'stuck';
  for (const expected of ['1 unhealthy', '1 unhealthy', '2 healthy']) {
    await beat(15);
    expect(states()).toEqual([expected]);
  }
});

test('idle instances above the minimum are closed, and the rest are degraded until used', async () => {
  const { pool, made, beat, states } = rig({ min: 1 });
  const loans = [pool.take(), pool.take()];
  await beat(100);
  expect(states()).toEqual(['1 healthy', '2 healthy']);
  for (const loan of loans) loan.release();
  await beat(60);
  expect([made[0].isClosed, states()]).toEqual([true, ['2 degraded']]);
  pool.take();
  expect(states()).toEqual(['2 healthy']);
  await pool.close();
  expect([made[1].isClosed, pool.take()]).toEqual([true, undefined]);
});

test('an instance that never answers a heartbeat is replaced', async () => {
  const { pool, made, beat, states } = rig({ min: 1 });
  pool.start();
  made[0].onPing = () => new Promise(() => {});
  for (const expected of ['1 healthy', '1 unhealthy', '2 healthy']) {
    await beat();
    expect(states()).toEqual([expected]);
  }
});

test('being idle does not hide a problem', async () => {
  const { pool, made, beat, states } = rig({ graceMs: 1000 });
  pool.take().release();
  made[0].fault = 'its file is missing';
  await beat(100);
  expect(states()).toEqual(['1 unhealthy']);
  made[0].fault = undefined;
  await beat();
  expect(states()).toEqual([]);
});
