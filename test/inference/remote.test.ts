import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseSite } from '../../src/config/site.ts';
import { patternOf } from '../../src/inference/grammar-pattern.ts';
import { openAlias } from '../../src/inference/pooled.ts';
import { tempFolder } from '../support/folder.ts';
import { scriptedModel } from '../support/http-server.ts';
import { needModel } from '../support/model.ts';
import { keptLog } from '../support/site.ts';
import { isAlive, PATIENCE_MS, until, YES } from './rig.ts';

const aliasOf = (main, dir = '/') =>
  parseSite({ site: { id: 'a' }, models: { main } }, { dir, drivers: {} }).models.main;

function open(context, settings, log = keptLog().log) {
  const model = openAlias(aliasOf(settings), log);
  context.onTestFinished(() => model.close());
  return model;
}

test.for(['http://box:11434', 'http://box:11434/v1/', 'http://box:11434/v1/chat/completions'])(
  '%s names the same server, and a key file may end in a line break',
  (url, context) => {
    const dir = tempFolder(context);
    writeFileSync(join(dir, 'key'), '\uFEFFsecret\r\n');
    expect(aliasOf({ url, model: 'm', token_file: 'key' }, dir)).toMatchObject({
      url: 'http://box:11434/v1',
      key: 'secret',
    });
  },
);

test.for([
  [{}, 'either a "file" or a "url"'],
  [{ file: 'a', url: 'http://box' }, 'either a "file" or a "url"'],
  [{ url: 'http://box' }, 'needs "model"'],
  [{ url: 'box:11434', model: 'm' }, 'expected a URL'],
  [{ url: 'http://me:pw@box', model: 'm' }, 'keep secrets out'],
  [{ file: 'a', pool: { min: 3, max: 2 } }, '"min" is above "max"'],
])('the alias %j is refused', ([alias, words]) => expect(() => aliasOf(alias)).toThrow(words));

test('a grammar with no recursion becomes a pattern for the same texts', () => {
  const pattern = new RegExp(
    patternOf('root ::= word ("|" word){0,1} # note\nword ::= "a.[\\"\\u00e9\\\\" | [x-z]+'),
    'u',
  );
  expect(['a.["é\\', 'xy|z'].map((text) => pattern.test(text))).toEqual([true, true]);
  expect(['ab["é\\', 'x|y|z', '', 'xw'].some((text) => pattern.test(text))).toBe(false);
  expect(patternOf('root ::= "(" root? ")"')).toBeUndefined();
});

test("the alias's temperature and top_p are sent", async (context) => {
  const server = await scriptedModel(context, () => 'yes');
  await open(context, { ...server.alias, temperature: 0.3, top_p: 0.5 }).answer(YES);
  expect(server.requests).toMatchObject([{ temperature: 0.3, top_p: 0.5, grammar: YES.grammar }]);
});

test.for([
  ['ignores the constraint', () => 'Certainly!', 'keeps to neither a grammar nor a schema'],
  ['sends a page', (_, response) => response.end('<html>'), 'no stream of chat completions'],
  ['breaks off', (_, response) => response.end('data: {"choices":[{"delta":{"content":"y"}}]}\n\n'), 'broke off'],
  ['fails midway', (_, response) => response.end('data: {"error":{"message":"no memory"}}\n\n'), 'no memory'],
  ['never ends a line', (_, response) => response.end('x'.repeat(5e6)), 'over 4000000 bytes'],
  ['redirects', (_, response) => response.writeHead(307, { location: '/elsewhere' }).end(), 'redirect'],
])('a server that %s gives no answer, and is unhealthy until it gives one', async ([, fault, words], context) => {
  const server = await scriptedModel(context, (...sent) => (server.requests.length > 1 ? 'yes' : fault(...sent)));
  const model = open(context, server.alias);
  expect(await model.answer(YES)).toEqual({ answered: false, why: expect.stringContaining(words) });
  expect(model.problem()).toContain(words);
  expect([(await model.answer(YES)).text, model.problem()]).toEqual(['yes', undefined]);
});

test('a silent server is given up', async (context) => {
  const { alias } = await scriptedModel(context, () => new Promise(() => {}));
  expect((await open(context, alias).answer(YES, { waitMs: 50 })).why).toContain('within 50ms');
  const hasty = open(context, { ...alias, timeout: '60ms' });
  expect((await hasty.answer(YES, { waitMs: PATIENCE_MS })).why).toContain('within 60ms');
});

test("an idle model's process ends, and another starts when it is wanted", { timeout: 300_000 }, async (context) => {
  const { lines, log } = keptLog();
  const pool = { idle_timeout: '1s', heartbeat: '1s' };
  const model = open(context, { file: needModel(context), threads: 1, temperature: 0.8, pool }, log);
  expect((await model.answer(YES, { waitMs: PATIENCE_MS })).text).toBe('yes');
  const [, pid] = /pid (\d+)/.exec(lines.join());
  await until(() => !isAlive(pid));
  expect(model.health()).toEqual([]);
  model.warm();
  expect(model.health()).toMatchObject([{ id: 2, status: 'healthy' }]);
});
