import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/needs.ts';
import { PAGES, read } from './manual.ts';

test('each guarantee in the safety page names a test that exists', () => {
  const rows = [...read('docs/safety.md').matchAll(/\| `(\S+\.test\.ts)` \| "(.*)" \|/g)];
  expect(rows.length).toBeGreaterThan(30);
  expect(rows.filter(([, file, words]) => !read(`test/${file}`).includes(words)).map(([row]) => row)).toEqual([]);
});

test('every link in the manual leads to a file and a heading that exist', () => {
  const anchors = (file) =>
    [...read(file).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      return existsSync(join(ROOT, file)) && (!anchor || anchors(file).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
