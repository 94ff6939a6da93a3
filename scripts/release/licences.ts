import { globSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { manifestIn, ROOT, run } from './project.ts';

/** Development dependencies whose code the build copies into dist/. */
const BUNDLED = ['preact', 'uplot'];
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
export const LLAMA_SOURCE = 'node_modules/node-llama-cpp/llama/gitRelease.bundle';

/** One text with the licence of each thing that a payload holds. */
export function licenceNotices(payload: string): string {
  const installed = globSync('**/node_modules/{*,@*/*}/package.json', { cwd: payload }).map((file) =>
    join(payload, dirname(file)),
  );
  const folders = [...installed, ...BUNDLED.map((name) => join(ROOT, 'node_modules', name))];
  const notices = [...new Set(folders.map(packageNotice))].sort();
  const llama = llamaNotices(join(payload, LLAMA_SOURCE));
  return ['gridwarden comes with the software below, each under its own licence.\n', ...notices, ...llama].join('\n');
}

export function packageNotice(folder: string): string {
  const { name, version, license } = manifestIn(folder);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8'));
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be passed on`);
  const text = texts.join('\n') || `Its package.json gives the licence as ${license}, and it comes with no text of it.`;
  return notice(`${name} ${version}`, text);
}

/** node-llama-cpp's binaries are llama.cpp, whose licences it has only inside a git bundle of the source. */
function llamaNotices(bundle: string): string[] {
  const clone = mkdtempSync(join(tmpdir(), 'gridwarden-llama-'));
  try {
    run(clone, 'git', 'init', '--quiet', '--bare');
    const [commit = ''] = run(clone, 'git', 'bundle', 'unbundle', bundle).split(' ');
    return run(clone, 'git', 'ls-tree', '-r', '--name-only', commit)
      .split('\n')
      .filter((file) => /^(LICENSE$|licenses\/|vendor\/.*\/LICENSE)/.test(file))
      .map((file) => notice(`llama.cpp: ${file}`, run(clone, 'git', 'show', `${commit}:${file}`)));
  } finally {
    rmSync(clone, { recursive: true });
  }
}

function notice(title: string, text: string): string {
  return `${'='.repeat(80)}\n${title}\n\n${text.trim()}\n`;
}
