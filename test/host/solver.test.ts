import { expect, test } from 'vitest';
import type { LinearProgram } from '../../src/core/linear-program.ts';
import { Solver } from '../../src/host/solver.ts';

/** 120 MW from a cheap unit of 100 MW and a dear one. */
const dispatch = (load = 120, cost = 30): LinearProgram => ({
  variables: [
    { cost: 20, min: 0, max: 100 },
    { cost, min: 0, max: 50 },
  ],
  rows: [{ variables: [0, 1], factors: [1, 1], min: load, max: load }],
});

function start(context, idleMs?: number): Solver {
  const solver = new Solver(idleMs);
  context.onTestFinished(() => solver.close());
  return solver;
}

test('it starts on demand, solves in turn, says what has no solution, and ends when idle', async (context) => {
  const solver = start(context, 20);
  expect(solver.isRunning).toBe(false);
  expect(await Promise.all([solver.solve(dispatch()), solver.solve(dispatch(200))])).toEqual([
    { solved: true, objective: 2600, values: new Float64Array([100, 20]), duals: new Float64Array([30]) },
    { solved: false, why: 'HiGHS found no optimum (infeasible)' },
  ]);
  await expect.poll(() => solver.isRunning).toBe(false);
});

test('a thread that misses its deadline is ended, and the next program gets a new one', async (context) => {
  const solver = start(context);
  expect(await solver.solve(dispatch(), 1)).toEqual({ solved: false, why: 'the solver took over 1ms' });
  expect(solver.isRunning).toBe(false);
  expect(await solver.solve(dispatch())).toMatchObject({ objective: 2600 });
});

test('a program with a NaN or a stray variable starts no thread', async (context) => {
  const solver = start(context);
  const stray = { ...dispatch(), rows: [{ variables: [2], factors: [1] }] };
  for (const program of [dispatch(Number.NaN), dispatch(120, Number.NaN), stray]) {
    expect(await solver.solve(program)).toMatchObject({ solved: false, why: expect.stringContaining('program') });
  }
  expect(solver.isRunning).toBe(false);
});

test('its queue is bounded, and closing answers all who wait', async (context) => {
  const solver = start(context);
  const waiting = Array.from({ length: 17 }, () => solver.solve(dispatch()));
  expect(await waiting.pop()).toEqual({ solved: false, why: '16 programs already wait for the solver' });
  await solver.close();
  expect(await Promise.all(waiting)).toEqual(
    waiting.map(() => ({ solved: false, why: 'the solver has been stopped' })),
  );
});
