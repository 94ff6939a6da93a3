// The packages' layout and scripts, on a payload that borrows the checkout's packages. trial.sh tries the real ones.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { PREFIX, writeDeb, writeTarball } from '../../scripts/release/archives.ts';
import { packageNotice } from '../../scripts/release/licences.ts';
import { checkBinaries } from '../../scripts/release/payload.ts';
import { tempFolder } from '../support/folder.ts';
import { needProgram, ROOT } from '../support/needs.ts';
import { bootDebian, expectPackageLife } from './debian.ts';

vi.stubEnv('DPKG_DEB_COMPRESSOR_LEVEL', '0');
const output = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' });

function put(folder, file, content) {
  mkdirSync(dirname(join(folder, file)), { recursive: true });
  writeFileSync(join(folder, file), content, { mode: 0o600 });
}

function thinBuild(context, version, files = []) {
  needProgram(context, 'dpkg-deb');
  const [tree, outDir] = [tempFolder(context), tempFolder(context)];
  const payload = join(tree, PREFIX);
  put(payload, 'THIRD-PARTY-LICENSES.txt', 'their licences');
  for (const file of ['LICENSE', ...files]) cpSync(join(ROOT, file), join(payload, file), { recursive: true });
  cpSync(join(ROOT, 'scripts/release/gridwarden'), join(payload, 'bin/gridwarden'));
  symlinkSync('/mnt/node_modules', join(payload, 'node_modules'));
  return { tree, version, architecture: process.arch, outDir };
}

test('the archives are named for version and machine, and their files are for root to write and all to read', (context) => {
  const build = { ...thinBuild(context, '1.2.0-rc.1'), architecture: 'x64' };
  const [tarball, deb] = [writeTarball(build), writeDeb(build)];
  expect([tarball, deb]).toEqual(
    ['gridwarden-1.2.0-rc.1-linux-x64.tar.gz', 'gridwarden_1.2.0~rc.1_amd64.deb'].map((name) =>
      join(build.outDir, name),
    ),
  );
  expect(output('tar', '-tvf', tarball)).toMatch(/^-rwxr-xr-x 0\/0 .* gridwarden\/bin\/gridwarden$/m);
  const contents = output('dpkg-deb', '--contents', deb).trim().split('\n');
  expect(contents.filter((line) => !/^([d-]rwxr-xr-x|-rw-r--r--|l\S+) root\/root /.test(line))).toEqual([]);
  expect(contents.filter((line) => / \.\/usr\/.*[^/]$/.test(line)).map((line) => line.split(' .')[1])).toEqual([
    '/usr/lib/systemd/system/gridwarden.service',
    '/usr/share/doc/gridwarden/copyright',
    '/usr/bin/gridwarden -> /opt/gridwarden/bin/gridwarden',
    '/usr/share/doc/gridwarden/manual -> /opt/gridwarden/docs',
  ]);
});

test('under real dpkg and systemd, the package keeps site file and data through upgrade and removal', async (context) => {
  const files = ['dist', 'config', 'docs/reference', 'package.json'];
  const [deb, newer] = ['0.1.0', '0.2.0'].map((version) => writeDeb(thinBuild(context, version, files)));
  expectPackageLife(await bootDebian(context, { base: '/', modules: join(ROOT, 'node_modules') }), deb, newer);
}, 300_000);

test("a build that lacks a native module, or holds another machine's, is refused", (context) => {
  const modules = tempFolder(context);
  const elf = (machine) => Buffer.from([0x7f, ...Buffer.from('ELF'), ...Array(14).fill(0), machine, 0]);
  for (const file of [
    'node/bin/node',
    'better-sqlite3/prebuilds/linux-arm64.node',
    '@serialport/bindings-cpp/prebuilds/linux-arm64/bindings.node',
    '@koromix/koffi-linux-arm64/linux_arm64/koffi.node',
    '@node-llama-cpp/linux-arm64/bins/linux-arm64/llama-addon.node',
  ])
    put(modules, file, elf(183));
  checkBinaries(modules, 'arm64');
  put(modules, 'other/libother.so', elf(62));
  expect(() => checkBinaries(modules, 'arm64')).toThrow('not built for Linux on arm64: other/libother.so');
  rmSync(join(modules, '@koromix'), { recursive: true });
  expect(() => checkBinaries(modules, 'arm64')).toThrow(/lacks .*koffi/);
});

test('a package is passed on with its licence, and not without one', (context) => {
  expect(packageNotice(join(ROOT, 'node_modules/zod'))).toMatch(/zod 4.*Permission is hereby granted/s);
  const folder = tempFolder(context);
  put(folder, 'package.json', '{"name":"silent"}');
  expect(() => packageNotice(folder)).toThrow('silent states no licence');
});
