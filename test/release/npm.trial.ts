// Installs the last commit with npm, outside the checkout. scripts/release/trial.sh runs this.
import { execFileSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/folder.ts';
import { needModel } from '../support/model.ts';
import { ROOT } from '../support/needs.ts';
import { expectDemos, expectSite, installed } from './installed.ts';

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: [0, 'pipe', 2] });

async function expectWorking(context, command, root) {
  const installation = installed(context, [command]);
  await expectDemos(installation);
  await expectSite(context, installation);
  expect(globSync('**/@node-llama-cpp/*{cuda,vulkan}*', { cwd: dirname(root) })).toEqual([]);
  const script = join(import.meta.dirname, 'native.mjs');
  expect(run('/', process.execPath, script, root, needModel(context))).toContain('"root144":12,"next":","');
}

test('npm pack in a fresh clone, installed globally', async (context) => {
  const [clone, prefix] = [tempFolder(context), tempFolder(context)];
  run(clone, 'git', 'clone', '--quiet', ROOT, '.');
  run(clone, 'npm', 'pack');
  run(prefix, 'npm', 'install', '--global', '--prefix', prefix, '--ignore-scripts', ...globSync(`${clone}/*.tgz`));
  await expectWorking(context, join(prefix, 'bin/gridwarden'), join(prefix, 'lib/node_modules/gridwarden'));
});

test('npm install from a git URL, into a project', async (context) => {
  const project = tempFolder(context);
  run(project, 'npm', 'init', '--yes');
  run(project, 'npm', 'install', `git+file://${ROOT}`);
  await expectWorking(context, join(project, 'node_modules/.bin/gridwarden'), join(project, 'node_modules/gridwarden'));
});
