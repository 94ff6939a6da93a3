// `npm run release [-- x64|arm64]`: writes a .deb and a tarball for each architecture to release/.
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { messageOf } from '../../src/core/errors.ts';
import { build } from '../build.ts';
import { PREFIX, writeDeb, writeTarball } from './archives.ts';
import { assemblePayload } from './payload.ts';
import { ARCHITECTURES, type Architecture, manifestIn, ROOT, run } from './project.ts';

const MAX_MB = 120;
const outDir = join(ROOT, 'release');

function release(names: string[]): void {
  const unknown = names.find((name) => !Object.hasOwn(ARCHITECTURES, name));
  if (unknown)
    throw new Error(`unknown architecture "${unknown}"; expected ${Object.keys(ARCHITECTURES).join(' or ')}`);
  // Asked first, so that a machine without it does not fail minutes later.
  run(ROOT, 'dpkg-deb', '--version');
  // Files get the commit's time, and not the build's.
  process.env.SOURCE_DATE_EPOCH ??= run(ROOT, 'git', 'log', '-1', '--format=%ct').trim();

  // dist/ may hold what was built from files that have since gone.
  for (const folder of [join(ROOT, 'dist'), outDir]) rmSync(folder, { recursive: true, force: true });
  mkdirSync(outDir);
  build();
  const files = (names as Architecture[]).flatMap(packagesFor);
  writeFileSync(join(outDir, 'SHA256SUMS'), run(outDir, 'sha256sum', ...files.map((file) => basename(file))));
}

function packagesFor(architecture: Architecture): string[] {
  console.error(`Assembling for ${architecture} ...`);
  const tree = mkdtempSync(join(tmpdir(), 'gridwarden-release-'));
  try {
    assemblePayload(join(tree, PREFIX), architecture);
    return [writeTarball, writeDeb].map((write) => {
      const file = write({ tree, version: manifestIn(ROOT).version, architecture, outDir });
      const mb = statSync(file).size / 1e6;
      console.log(`${file}  ${mb.toFixed(1)} MB`);
      if (mb >= MAX_MB) throw new Error(`${basename(file)} is over the limit of ${MAX_MB} MB`);
      return file;
    });
  } finally {
    rmSync(tree, { recursive: true });
  }
}

try {
  release(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ARCHITECTURES));
} catch (error) {
  console.error(`No release: ${messageOf(error)}`);
  process.exitCode = 1;
}
