// Installs the last commit with npm, outside the checkout. scripts/release/trial.sh runs this.
import { execFileSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/folder.ts';
import { needModel } from '../support/model.ts';
import { ROOT } from '../support/needs.ts';
import { expectDemos, expectSite, installed } from './installed.ts';

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: [0, 'pipe', 2] });

async function expectWorking(context, prefix) {
  const root = join(prefix, 'lib/node_modules/gridwarden');
  const installation = installed(context, [join(prefix, 'bin/gridwarden')]);
  await expectDemos(installation);
  await expectSite(context, installation);
  expect(globSync('**/@node-llama-cpp/*{cuda,vulkan}*', { cwd: root })).toEqual([]);
  const script = join(import.meta.dirname, 'native.mjs');
  expect(run('/', process.execPath, script, root, needModel(context))).toContain('"root144":12,"next":","');
}

test('npm pack in a fresh clone, installed globally', async (context) => {
  const [clone, prefix] = [tempFolder(context), tempFolder(context)];
  run(clone, 'git', 'clone', '--quiet', ROOT, '.');
  run(clone, 'npm', 'pack');
  run(prefix, 'npm', 'install', '--global', '--prefix', prefix, ...globSync(`${clone}/*.tgz`));
  await expectWorking(context, prefix);
});

test('a git URL, installed globally', async (context) => {
  const prefix = tempFolder(context);
  run(prefix, 'npm', 'install', '--global', '--prefix', prefix, '--install-links', `git+file://${ROOT}`);
  await expectWorking(context, prefix);
});
