import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageRoot } from './folders.ts';

/** The first line of a YAML file, which points an editor to this installation's JSON Schema for it. */
export function schemaComment(kind: 'site' | 'profile'): string {
  return `# yaml-language-server: $schema=${pathToFileURL(join(packageRoot(), `docs/reference/${kind}.schema.json`))}\n`;
}
