import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { BUNDLE_FOLDER } from '../src/dashboard/pages.ts';

const ROOT = join(import.meta.dirname, '..');

/** The page's libraries go into its script, with their licences, so an installation needs neither of them. */
export function bundleDashboard(): void {
  const licences = ['preact', 'uplot'].map(
    (name) => `/*! ${name}\n${readFileSync(join(ROOT, 'node_modules', name, 'LICENSE'), 'utf8')}*/`,
  );
  buildSync({
    entryPoints: ['main.tsx', 'icon.svg'].map((file) => join(ROOT, 'src/dashboard/page', file)),
    outdir: BUNDLE_FOLDER,
    loader: { '.svg': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    banner: { js: licences.join('\n') },
  });
}

if (import.meta.main) bundleDashboard();
