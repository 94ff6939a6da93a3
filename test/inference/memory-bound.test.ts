import { freemem } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { needModel } from '../support/model.ts';
import { isAlive, PATIENCE_MS, startModel, until, YES } from './rig.ts';

vi.mock('node:os', { spy: true });
vi.setConfig({ testTimeout: PATIENCE_MS });

/** Loaded into the real model process. It stops at 2.5 GB, so that a broken bound fails the test and not the machine. */
const LEAK = `const kept = [];
  process.on('SIGUSR2', () => setInterval(() => kept.length < 50 && kept.push(Buffer.alloc(5e7, 1)), 20));`;

test('a model process that outgrows its memory is killed, and so is one on a machine that runs short', async (context) => {
  vi.stubEnv('NODE_OPTIONS', `--import=data:text/javascript,${encodeURIComponent(LEAK)}`);
  onTestFinished(() => vi.unstubAllEnvs());
  const { model, at, loaded } = startModel(needModel(context), { threads: 1 });
  expect(await model.answer(YES)).toMatchObject({ text: 'yes' });

  const leaking = await loaded();
  process.kill(leaking, 'SIGUSR2');
  await until(() => !isAlive(leaking));
  expect(at('warn')).toEqual([expect.stringContaining('the model process outgrew its 1773 MB of memory')]);

  const next = await loaded(2);
  vi.mocked(freemem).mockReturnValue(99e6);
  await until(() => !isAlive(next));
  expect(model.problem()).toBe('the machine has less than 100 MB of memory left beside the model');
});
