import { createReadStream, createWriteStream, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { needModel } from '../support/model.ts';
import { isAlive, PATIENCE_MS, scratchFile, startModel, until, YES } from './rig.ts';

vi.setConfig({ testTimeout: PATIENCE_MS });
afterEach(() => vi.useRealTimers());

/** Deadlines then pass when the test says so, however fast or slow the machine is. */
function holdTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
}

test('a missing file is named, and the model comes up by itself once it is there', async (context) => {
  const real = needModel(context);
  const file = scratchFile();
  const { model, at, loaded } = startModel(file);
  expect(await model.answer(YES)).toEqual({ answered: false, why: `${file} does not exist` });
  expect(model.problem()).toBe(`${file} does not exist`);

  symlinkSync(real, file);
  await loaded();
  expect(model.problem()).toBeUndefined();
  expect(at('info').at(-1)).toBe('model test.gguf is back');
  expect(await model.answer(YES)).toMatchObject({ text: 'yes' });
});

test('a lasting fault is warned of once, and tried again ever less often, up to a bound', async () => {
  holdTimers();
  const { model, at } = startModel(scratchFile());
  for (let tries = 0; tries < 11; tries++) {
    await model.answer(YES);
    vi.advanceTimersToNextTimer();
  }
  const waits = [...at('warn'), ...at('debug')].flatMap((line) => /next try in (\w+)$/.exec(line)?.[1] ?? []);
  expect(waits).toEqual(['1s', '2s', '4s', '8s', '16s', '32s', '1m4s', '2m8s', '4m16s', '5m', '5m']);
  expect(at('warn')).toHaveLength(1);
});

test.for(['', '<html>Not found</html>'])('a file that holds %j is not taken for a model', async (content) => {
  const file = scratchFile();
  writeFileSync(file, content);
  expect(await startModel(file).model.answer(YES)).toEqual({ answered: false, why: `${file} is not a GGUF file` });
});

test('a folder is not taken for a model', async () => {
  const folder = dirname(scratchFile());
  expect(await startModel(folder).model.answer(YES)).toMatchObject({ why: `${folder} cannot be read (EISDIR)` });
});

test.for([
  ['header', 100_000],
  ['weights', 5_000_000],
])('a GGUF that is cut short in its %s is named', async ([, end], context) => {
  const file = scratchFile();
  await pipeline(createReadStream(needModel(context), { end }), createWriteStream(file));
  const { why } = await startModel(file).model.answer(YES);
  expect(why).toContain(`${file} could not be loaded: `);
});

test('a killed process fails the turns that it had, and is replaced', async (context) => {
  const { model, at, loaded } = startModel(needModel(context));
  model.warm();
  const pid = await loaded();
  process.kill(pid, 'SIGSTOP');
  const answers = Promise.all([model.answer(YES), model.answer(YES)]);
  process.kill(pid, 'SIGKILL');
  const died = { answered: false, why: 'the model process died (SIGKILL)' };
  expect(await answers).toEqual([died, died]);
  expect(await model.answer(YES)).toEqual(died);
  expect(model.problem()).toBe(died.why);

  expect(await loaded(2)).not.toBe(pid);
  expect(model.problem()).toBeUndefined();
  expect(await model.answer(YES)).toMatchObject({ text: 'yes' });
  expect(at('warn')).toEqual([expect.stringContaining('died (SIGKILL); next try in 1s')]);
});

test('a stopped process is killed at the deadline, and is a problem until its successor answers', async (context) => {
  const { model, loaded } = startModel(needModel(context));
  model.warm();
  const pid = await loaded();
  process.kill(pid, 'SIGSTOP');
  holdTimers();
  const answer = model.answer(YES);
  vi.advanceTimersByTime(PATIENCE_MS);
  expect(await answer).toEqual({ answered: false, why: 'no answer within 2m' });
  await until(() => !isAlive(pid));

  vi.advanceTimersByTime(1000);
  await loaded(2);
  expect(model.problem()).toBe('no answer within 2m');
  expect(await model.answer(YES)).toMatchObject({ text: 'yes' });
  expect(model.problem()).toBeUndefined();
});

test('a load outlasts its caller, but a slow turn does not', async (context) => {
  const { model, at, loaded } = startModel(needModel(context), { timeoutMs: 1 });
  expect(await model.answer(YES)).toEqual({ answered: false, why: 'no answer within 1ms: the model is still loading' });
  const pid = await loaded();
  expect(at('warn')).toEqual([]);

  expect(await model.answer(YES)).toEqual({ answered: false, why: 'no answer within 1ms' });
  expect(model.problem()).toBe('no answer within 1ms');
  await until(() => !isAlive(pid));
});

test('a turn that started late runs on past its caller, whose answer goes to no one else', async (context) => {
  holdTimers();
  const { model, at } = startModel(needModel(context));
  const [first, late] = [model.answer(YES), model.answer(YES)];
  vi.advanceTimersByTime(PATIENCE_MS - 1);
  expect(await first).toMatchObject({ text: 'yes' });
  vi.advanceTimersByTime(1);
  expect(await late).toEqual({ answered: false, why: 'no answer within 2m' });
  expect(await model.answer({ ...YES, grammar: 'root ::= "no"' })).toMatchObject({ text: 'no' });
  expect(at('warn')).toEqual([]);
});

test('a load that never ends is given up', async () => {
  holdTimers();
  const { model } = startModel(scratchFile());
  model.warm();
  vi.advanceTimersToNextTimer();
  expect(model.problem()).toBe('not loaded within 5m');
});

test('the queue has a bound, and closing settles all that wait in it', async () => {
  const { model, at } = startModel(scratchFile());
  const waiting = Array.from({ length: 16 }, () => model.answer(YES));
  expect(await model.answer(YES)).toEqual({ answered: false, why: '16 turns are already waiting for the model' });
  await model.close();
  const answers = await Promise.all([...waiting, model.answer(YES)]);
  expect(answers).toEqual(Array(17).fill({ answered: false, why: 'the model is closed' }));
  expect(at('warn')).toEqual([]);
});
