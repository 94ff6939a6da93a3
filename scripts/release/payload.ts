import { cpSync, globSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { LLAMA_SOURCE, licenceNotices } from './licences.ts';
import { ARCHITECTURES, type Architecture, manifestIn, ROOT, run } from './project.ts';

/** Fills `folder` with what goes in /opt/gridwarden. It is laid out as a built checkout, so one unit serves both. */
export function assemblePayload(folder: string, architecture: Architecture): void {
  const { files, devDependencies } = manifestIn(ROOT);
  const forNpm = ['package-lock.json', '.npmrc'];
  for (const file of [...files, ...forNpm, 'package.json', 'README.md', 'LICENSE'])
    cpSync(join(ROOT, file), join(folder, file), { recursive: true });
  cpSync(join(import.meta.dirname, 'gridwarden'), join(folder, 'bin/gridwarden'));

  // The native modules come built, so no script has to run, and any machine can assemble for either architecture.
  const target = ['--os=linux', `--cpu=${architecture}`, '--libc=glibc'];
  run(folder, 'npm', 'ci', '--omit=dev', '--ignore-scripts', '--no-bin-links', '--no-audit', '--no-fund', ...target);
  for (const file of forNpm) rmSync(join(folder, file));
  const modules = join(folder, 'node_modules');
  addNode(modules, `node-linux-${architecture}@${devDependencies.node}`);

  for (const path of globSync(unused(architecture), { cwd: modules }))
    rmSync(join(modules, path), { recursive: true, force: true });
  writeFileSync(join(folder, 'THIRD-PARTY-LICENSES.txt'), licenceNotices(folder));
  rmSync(join(folder, LLAMA_SOURCE));
  checkBinaries(modules, architecture);
}

/** The package that a checkout's `node` dependency installs. */
function addNode(modules: string, spec: string): void {
  const folder = join(modules, 'node');
  mkdirSync(folder);
  const archive = run(folder, 'npm', 'pack', '--silent', spec).trim();
  const wanted = ['bin/node', 'LICENSE', 'package.json'].map((file) => `package/${file}`);
  run(folder, 'tar', '--extract', '--no-same-owner', '--strip-components=1', '--file', archive, ...wanted);
  rmSync(join(folder, archive));
  mkdirSync(join(modules, '.bin'));
  symlinkSync('../node/bin/node', join(modules, '.bin/node'));
}

/** Other systems' binaries, and what only a compiler or an editor reads. */
function unused(architecture: Architecture): string[] {
  return [
    `@node-llama-cpp/!(linux-${architecture})`,
    '@koromix/*/musl_*',
    `**/@serialport/bindings-cpp/prebuilds/!(linux-${architecture})`,
    '**/@serialport/bindings-cpp/prebuilds/*/*.musl.node',
    `better-sqlite3/prebuilds/!(linux-${architecture}.node)`,
    'better-sqlite3/{deps,src}',
    // An optional peer of node-llama-cpp, which npm keeps because we develop with it.
    '{typescript,@typescript}',
    '**/*.{js,cjs,mjs,ts,cts,mts}.map',
    '**/*.d.{ts,cts,mts}',
  ];
}

/** npm passes over an optional package that it cannot get, and the lack would first show on the gateway. */
export function checkBinaries(modules: string, architecture: Architecture): void {
  const needed = [
    'node/bin/node',
    'better-sqlite3/prebuilds/*.node',
    '@serialport/bindings-cpp/prebuilds/*/*.node',
    '@koromix/*/*/koffi.node',
    '@node-llama-cpp/*/bins/*/llama-addon.node',
  ];
  const missing = needed.filter((pattern) => globSync(pattern, { cwd: modules }).length === 0);
  if (missing.length > 0) throw new Error(`the ${architecture} build lacks ${missing.join(' and ')}`);

  const foreign = globSync(['node/bin/node', '**/*.{node,so}'], { cwd: modules, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((file) => machineOf(file) !== ARCHITECTURES[architecture].elf)
    .map((file) => relative(modules, file));
  if (foreign.length > 0) throw new Error(`not built for Linux on ${architecture}: ${foreign.join(', ')}`);
}

function machineOf(file: string): number | undefined {
  const bytes = readFileSync(file);
  return bytes.toString('latin1', 0, 4) === '\x7fELF' ? bytes.readUInt16LE(18) : undefined;
}
