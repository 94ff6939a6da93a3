import { expect, test } from 'vitest';
import { InvalidInput } from '../../src/core/errors.ts';
import type { LinearProgram } from '../../src/core/linear-program.ts';
import { Solver, Solvers } from '../../src/host/solver.ts';
import { refuseJob, spinJob, twiceJob } from './jobs.ts';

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

test('a job that never ends holds up neither a program nor another job, and is ended by its signal', async (context) => {
  const solvers = new Solvers();
  context.onTestFinished(() => solvers.close());
  const caller = new AbortController();
  const endless = solvers.compute(spinJob, [], { signal: caller.signal, deadlineMs: 1e6 });
  expect(await solvers.solve(dispatch())).toMatchObject({ objective: 2600 });
  expect(await solvers.compute(twiceJob, [21], {})).toBe(42);
  caller.abort(new Error('the caller left'));
  await expect(endless).rejects.toThrow('the caller left');
  expect(await Promise.all([1, 2].map((value) => solvers.compute(twiceJob, [value], {})))).toEqual([2, 4]);
});

test("a job's refusal keeps its kind, and its deadline ends it", async (context) => {
  const solver = start(context);
  await expect(solver.compute(refuseJob, [], {})).rejects.toThrow(InvalidInput);
  await expect(solver.compute(spinJob, [], { deadlineMs: 20 })).rejects.toThrow('the solver took over 20ms');
  expect(solver.isRunning).toBe(false);
});
