import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { tempFolder } from '../support/folder.ts';
import { DEMOS, startPlant } from './uses.ts';

/** An installed command, started by `argv`. `gridwarden` runs it to its end, and `launch` leaves it running. */
export function installed(context, [program, ...args]) {
  const options = { cwd: '/', encoding: 'utf8', stdio: 'pipe' };
  const gridwarden = (words) => execFileSync(program, [...args, ...words.split(' ')], options);
  function launch(words) {
    const child = spawn(program, [...args, ...words.split(' ')], options);
    const exited = once(child, 'close').then(([code]) => code);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    context.onTestFinished(({ task }) => {
      child.kill('SIGKILL');
      if (task.result?.state === 'fail') console.error(output);
    });
    async function shows(pattern) {
      await Promise.race([exited, vi.waitUntil(() => pattern.test(output), { timeout: 600_000, interval: 200 })]);
      expect(output).toMatch(pattern);
    }
    return { shows, stop: () => child.kill() && exited };
  }
  return { gridwarden, launch };
}

export async function expectDemos({ launch }) {
  for (const [words, ...signs] of DEMOS) {
    const demo = launch(words);
    for (const sign of signs) await demo.shows(sign);
    expect(await demo.stop()).toBe(0);
  }
}

/** Runs a live site with it, and stops it. */
export async function expectSite(context, { gridwarden, launch }, way) {
  const plant = await startPlant(context, './data', way);
  const file = join(tempFolder(context), 'site.yaml');
  writeFileSync(file, plant.siteText);
  const daemon = launch(`run --config ${file}`);
  await daemon.shows(/scada: publishing/);
  await plant.expectControl((words) => gridwarden(`${words} --config ${file}`));
  expect(await daemon.stop()).toBe(0);
  expect(await plant.writes()).toEqual([220, 200]);
}
