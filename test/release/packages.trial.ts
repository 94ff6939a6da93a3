// The real packages of release/, in Debian roots that have no Node and no compiler. scripts/release/trial.sh runs this.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageVersion } from '../../src/host/folders.ts';
import { eventually } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { needModel } from '../support/model.ts';
import { ROOT } from '../support/needs.ts';
import { bootDebian, expectPackageLife, SITE } from './debian.ts';
import { expectDemos, expectSite, installed } from './installed.ts';
import { DEMOS, startPlant } from './uses.ts';

const WORK = join(ROOT, '.cache/trial');
const deb = (arch) => join(ROOT, `release/gridwarden_${packageVersion().replaceAll('-', '~')}_${arch}.deb`);
const tarball = (arch) => join(ROOT, `release/gridwarden-${packageVersion()}-linux-${arch}.tar.gz`);
const output = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' });
const bootMinimal = (context) => bootDebian(context, { base: join(WORK, 'x64'), ownNetwork: false });

/** The same package under a later version. */
function newerDeb(context) {
  const [tree, file] = [join(tempFolder(context), 'tree'), join(tempFolder(context), 'newer.deb')];
  output('dpkg-deb', '--raw-extract', deb('amd64'), tree);
  output('sed', '-i', 's/^Version: .*/&+1/', join(tree, 'DEBIAN/control'));
  output('dpkg-deb', '-Znone', '--build', tree, file);
  return file;
}

test('x64 .deb: install, upgrade, removal and purge', async (context) => {
  const machine = await bootMinimal(context);
  expect(machine.sh('for program in node npm cc make python3; do command -v $program || true; done')).toBe('');
  expectPackageLife(machine, deb('amd64'), newerDeb(context));
});

test('x64 .deb: the demos, the model, and a live site whose fallback is applied before an upgrade', async (context) => {
  const { sh, bring, folder } = await bootMinimal(context);
  sh(`dpkg -i ${bring(deb('amd64'), 'first.deb')}`);
  for (const [words, ...signs] of DEMOS) {
    const shown = sh(`setpriv --reuid=nobody --regid=nogroup --clear-groups gridwarden ${words} --for 60s`);
    for (const sign of signs) expect(shown).toMatch(sign);
  }
  const [script, model] = [
    bring(join(import.meta.dirname, 'native.mjs'), 'native.mjs'),
    bring(needModel(context), 'model.gguf'),
  ];
  expect(sh(`/opt/gridwarden/node_modules/.bin/node ${script} /opt/gridwarden ${model}`)).toContain(
    '{"arch":"x64","root144":12,"next":","}',
  );

  const plant = await startPlant(context, '/var/lib/gridwarden');
  writeFileSync(join(folder, 'site.yaml'), plant.siteText);
  sh(`cat /mnt/test/site.yaml >${SITE}; systemctl enable --now gridwarden`);
  await plant.expectControl((words) => sh(`gridwarden ${words}`));
  sh(`dpkg -i ${bring(newerDeb(context), 'second.deb')}`);
  expect(await plant.writes()).toEqual([220, 200]);
  await eventually(() => expect(sh('gridwarden set lobby.setpoint 21')).toContain('confirmed'));
  sh('dpkg --remove gridwarden');
  expect(await plant.writes()).toEqual([220, 200, 210, 200]);
});

test("x64 tarball: the manual's commands give a live site under systemd", async (context) => {
  const { sh, bring, folder } = await bootMinimal(context);
  const [, commands] = /## Tarball.*?```sh\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/installing.md'), 'utf8'));
  bring(tarball('x64'), 'gridwarden-0-linux-x64.tar.gz');
  sh(`cd /mnt/test; ${commands}`);
  const plant = await startPlant(context, '/var/lib/gridwarden');
  writeFileSync(join(folder, 'site.yaml'), plant.siteText);
  sh(`cat /mnt/test/site.yaml >${SITE}; systemctl enable --now gridwarden`);
  await plant.expectControl((words) => sh(`gridwarden ${words}`));
});

/** Unpacks the arm64 .deb, and returns its folder and the command that runs its Node. */
function emulated(context) {
  const folder = tempFolder(context);
  output('dpkg-deb', '--extract', deb('arm64'), folder);
  const root = join(folder, 'opt/gridwarden');
  const [node, preload] = [join(folder, 'node'), join(folder, 'exec-path.cjs')];
  // The kernel cannot start an arm64 program, so the processes that Node starts go through this script too.
  writeFileSync(preload, `process.execPath = ${JSON.stringify(node)};`);
  const qemu = `${WORK}/qemu/usr/bin/qemu-aarch64-static -cpu cortex-a72 -L ${WORK}/arm64`;
  writeFileSync(node, `#!/bin/sh\nexec ${qemu} ${root}/node_modules/.bin/node --require ${preload} "$@"\n`, {
    mode: 0o755,
  });
  return { root, node, command: installed(context, [node, join(root, 'dist/src/main.js')]) };
}

test('arm64: the tarball holds what the .deb does', (context) => {
  const folder = tempFolder(context);
  output('tar', '-C', folder, '-xf', tarball('arm64'));
  output('diff', '--recursive', '--no-dereference', join(folder, 'gridwarden'), emulated(context).root);
});

test('arm64 under qemu: the demos', (context) => expectDemos(emulated(context).command));

test('arm64 under qemu: a live site on a serial line', (context) =>
  expectSite(context, emulated(context).command, 'serial'));

test('arm64 under qemu: koffi and the model', (context) => {
  const { root, node } = emulated(context);
  expect(output(node, join(import.meta.dirname, 'native.mjs'), root, needModel(context))).toContain(
    '{"arch":"arm64","root144":12,"next":","}',
  );
});
