import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/needs.ts';

export const PAGES = ['README.md', ...globSync('docs/**/*.md', { cwd: ROOT }).sort()];

export const read = (file) => readFileSync(join(ROOT, file), 'utf8');

/** Each match in the manual, with its page and its place there. */
export function matches(pattern) {
  return PAGES.flatMap((page) =>
    [...read(page).matchAll(pattern)].map(({ input, index, groups }) => {
      const before = input.slice(0, index);
      return { ...groups, page, before, where: `${page}:${before.split('\n').length}` };
    }),
  );
}

export function blocks(...languages) {
  return matches(/^ *```(?<language>\w*)\n(?<text>.*?)^ *```$/gms).filter(({ language }) =>
    languages.includes(language),
  );
}
