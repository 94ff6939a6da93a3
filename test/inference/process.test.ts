import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { needModel } from '../support/model.ts';
import { isAlive, PATIENCE_MS, scratchFile, startModel, until, YES } from './rig.ts';

vi.setConfig({ testTimeout: PATIENCE_MS });

test('the process gives way, cannot speak to systemd, and ends only when it is closed', async (context) => {
  vi.stubEnv('NOTIFY_SOCKET', scratchFile());
  onTestFinished(() => vi.unstubAllEnvs());
  const { model, at, loaded } = startModel(needModel(context));
  model.warm();
  const pid = await loaded();

  process.kill(pid, 'SIGINT');
  process.kill(pid, 'SIGTERM');
  expect(await model.answer(YES)).toMatchObject({ text: 'yes' });
  for (const thread of readdirSync(`/proc/${pid}/task`)) expect(getPriority(Number(thread))).toBeGreaterThanOrEqual(10);
  expect(readFileSync(`/proc/${pid}/oom_score_adj`, 'utf8')).toBe('1000\n');
  expect(readFileSync(`/proc/${pid}/environ`, 'utf8').includes('NOTIFY_SOCKET')).toBe(false);

  await model.close();
  expect(isAlive(pid)).toBe(false);
  expect(at('warn')).toEqual([]);
});

test('the process prints nothing, and dies in the middle of a turn when its parent is killed', async (context) => {
  const program = `
    import { openModel } from ${JSON.stringify(new URL('../../src/inference/client.ts', import.meta.url))};
    const log = { info: console.log, warn: console.log, debug() {} };
    const model = openModel({ file: ${JSON.stringify(needModel(context))}, timeoutMs: ${PATIENCE_MS} }, log);
    const messages = [{ role: 'user', content: 'Count.' }];
    // llama.cpp complains of this grammar on its standard error.
    await model.answer({ messages, grammar: '(', maxTokens: 1 });
    model.answer({ messages, grammar: 'root ::= [0-9] root', maxTokens: 1900 });
    console.log('asked');`;
  const parent = spawn(process.execPath, ['--input-type=module', '--eval', program]);
  onTestFinished(() => parent.kill('SIGKILL'));
  let output = '';
  for (const stream of [parent.stdout, parent.stderr]) stream.on('data', (text) => (output += text));
  await until(() => output.includes('asked'));
  const pid = Number(/pid (\d+)/.exec(output)[1]);
  expect(isAlive(pid)).toBe(true);

  parent.kill('SIGKILL');
  await once(parent, 'close');
  await until(() => !isAlive(pid));
  expect(output).toMatch(/^model \S+\.gguf loaded in \w+ \(pid \d+\)\nasked\n$/);
});
