import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The path of a module for a thread or child process: `.ts` beside the source, `.js` beside the build. */
export function siblingModule(importer: string, name: string): string {
  return fileURLToPath(new URL(`./${name}${extname(importer)}`, importer));
}
