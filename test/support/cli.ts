import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, TestRunner, vi } from 'vitest';
import { stringify } from 'yaml';
import { MAIN } from '../../scripts/build.ts';
import { tempFolder } from './folder.ts';

/** Waits for an assertion to hold. It gives up just before the test would time out, so that the failure is shown. */
export function eventually(assertion) {
  const test = TestRunner.getCurrentTest();
  const leftMs = test ? test.result.startTime + test.timeout - vi.getRealSystemTime() - 2000 : 200_000;
  return vi.waitFor(assertion, { timeout: Math.max(leftMs, 1000), interval: 100 });
}

/** Runs the built command to its end. */
export function gridwarden(args, env = {}) {
  return new Promise((resolve) => {
    execFile(process.execPath, [MAIN, ...args], { env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Starts the built command, which is killed when the test ends. */
export function launch(context, args, env = {}) {
  const child = spawn(process.execPath, [MAIN, ...args], { env: { ...process.env, ...env } });
  const exited = once(child, 'close').then(([code]) => code);
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  const running = { pid: child.pid, stdout: '', stderr: '', exited, stop };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (running[stream] += text));
  context.onTestFinished(async ({ task }) => {
    await stop('SIGKILL');
    if (task.result?.state === 'fail') console.error(running.stderr);
  });
  return running;
}

/** A site file in a folder of its own, and the commands for it. */
export function siteOnDisk(context, document) {
  const folder = tempFolder(context);
  const file = join(folder, 'site.yaml');
  const save = (content) => writeFileSync(file, stringify({ site: { id: 'plant' }, ...content }));
  save(document);
  const cli = (...args) => gridwarden([...args, '--config', file]);
  return {
    folder,
    file,
    save,
    cli,
    json: async (...args) => JSON.parse((await cli(...args, '--json')).stdout),
    async run(args = [], env = {}) {
      const daemon = launch(context, ['run', '--config', file, ...args], env);
      const started = eventually(() => expect(daemon.stderr).toContain(' runs plant in '));
      await Promise.race([started, daemon.exited]);
      expect(daemon.stderr).toContain(' runs plant in ');
      return daemon;
    },
  };
}
