import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from './folder.ts';
import { ROOT } from './needs.ts';

/** A user's project, outside the checkout, with the examples in it. */
export function project(context) {
  const cwd = tempFolder(context);
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/gridwarden'));
  writeFileSync(join(cwd, 'package.json'), '{"type":"module"}');
  cpSync(join(ROOT, 'examples'), cwd, { recursive: true });
  return cwd;
}
