import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { DEMOS, startPlant } from './uses.ts';

/** An installed command, started by `argv`. `gridwarden` runs it to its end, and `launch` leaves it running. */
export function installed(context, [program, ...args], env = {}) {
  const options = { cwd: '/', env: { ...process.env, ...env }, encoding: 'utf8', stdio: 'pipe' };
  const gridwarden = (words) => execFileSync(program, [...args, ...words.split(' ')], options);
  function launch(words) {
    const child = spawn(program, [...args, ...words.split(' ')], { ...options, stdio: ['ignore', 'pipe', 2] });
    const exited = once(child, 'close').then(([code]) => code);
    const running = { stdout: '', exited, stop: () => child.kill() && exited };
    child.stdout.on('data', (text) => (running.stdout += text));
    context.onTestFinished(() => void child.kill('SIGKILL'));
    return running;
  }
  return { gridwarden, launch };
}

export async function expectDemos({ launch }) {
  for (const [words, story] of DEMOS) {
    const demo = launch(words);
    await Promise.race([demo.exited, eventually(() => expect(demo.stdout).toContain('Ctrl-C'))]);
    expect(demo.stdout).toMatch(story);
    expect(await demo.stop()).toBe(0);
  }
}

/** Runs a live site with it, and stops it. */
export async function expectSite(context, { gridwarden, launch }, way) {
  const plant = await startPlant(context, './data', way);
  const file = join(tempFolder(context), 'site.yaml');
  writeFileSync(file, plant.siteText);
  const daemon = launch(`run --config ${file}`);
  await plant.expectControl((words) => gridwarden(`${words} --config ${file}`));
  expect(await daemon.stop()).toBe(0);
  expect(await plant.writes()).toEqual([220, 200]);
}
