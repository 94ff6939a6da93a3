import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { keyTable } from '../../scripts/reference/keys.ts';
import { referencePages } from '../../scripts/reference/pages.ts';
import { typedShape } from '../../src/config/json-schema.ts';
import { durationWithin, named } from '../../src/core/schema.ts';
import { ROOT } from '../support/needs.ts';

const pages = referencePages();

test.for(Object.keys(pages))('docs/reference/%s is current; "npm run docs" rewrites it', async (name) => {
  await expect(pages[name]).toMatchFileSnapshot(join(ROOT, 'docs/reference', name));
});

test('every page in docs/reference is generated', () => {
  expect(readdirSync(join(ROOT, 'docs/reference')).filter((name) => name.endsWith('.md') && !(name in pages))).toEqual(
    [],
  );
});

test("a key's row has its path, its bounds and its default as they are typed", () => {
  const every = durationWithin('1s', '1d').prefault('15m').describe('<a> | `<b>`');
  const unit = z.int().min(1).max(247).describe('its id');
  const schema = z.object({ pumps: named(z.object({ every, unit })).optional().describe('some') });
  expect(keyTable(typedShape(schema), new Map()).split('\n').slice(2)).toEqual([
    '| `pumps` | map |  | some |',
    '| `pumps.NAME.every` | 1s to 1d | `15m` | &lt;a> \\| `<b>` |',
    '| `pumps.NAME.unit` | integer, 1 to 247 | required | its id |',
  ]);
});

test('a key with no description cannot be listed', () => {
  expect(() => keyTable(typedShape(z.object({ speed: z.number() })))).toThrow('speed needs a .describe() text');
});
