import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { howItFits } from '../../src/cli/model/list.ts';
import { download } from '../../src/host/download.ts';
import { eventually, gridwarden, siteOnDisk } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { scriptedModel, serveHttp } from '../support/http-server.ts';

const WEIGHTS = randomBytes(200_000);
const SHA256 = createHash('sha256').update(WEIGHTS).digest('hex');
const FILE = 'smollm2-1.7b-instruct-q4_k_m.gguf';

test('model pull takes its sum from the hub, and goes on after a broken connection', async (context) => {
  const dir = tempFolder(context);
  const ranges = [];
  const hub = await serveHttp(context, async ({ url, headers: { range } }, response) => {
    if (url.startsWith('/api/')) return response.end(JSON.stringify([{ path: FILE, lfs: { oid: SHA256 } }]));
    ranges.push(range);
    if (range) return response.writeHead(206).end(WEIGHTS.subarray(Number(/\d+/.exec(range))));
    response.writeHead(200, { 'content-length': WEIGHTS.length }).write(WEIGHTS.subarray(0, 70_000));
    await eventually(() => expect(statSync(join(dir, readdirSync(dir)[0])).size).toBe(70_000));
    response.destroy();
  });
  const model = (...args) =>
    gridwarden(['model', ...args, '--dir', dir], { HF_ENDPOINT: hub, GRIDWARDEN_CONFIG: join(dir, 'none') });
  expect(await model('pull')).toMatchObject({ code: 1, stderr: expect.stringContaining('goes on from where') });
  expect(await model('pull')).toMatchObject({ code: 0, stderr: expect.stringContaining('100%') });
  expect([ranges, readdirSync(dir)]).toEqual([[undefined, 'bytes=70000-'], [FILE]]);
  expect(readFileSync(join(dir, FILE)).equals(WEIGHTS)).toBe(true);
  const { models } = JSON.parse((await model('list', '--json')).stdout);
  expect(models.map(({ file }) => file)).toEqual([join(dir, FILE), null]);

  const notFolder = await gridwarden(['model', 'list', '--dir', join(dir, FILE)]);
  expect(notFolder).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot be read as a folder') });

  writeFileSync(join(dir, FILE), 'mine');
  expect((await model('pull')).stderr).toContain('is another file of that name');
  expect(await model('pull', `${hub}/other.gguf`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--sha256'),
  });
});

test.for([
  ['ignores ranges', (_, response) => response.end(WEIGHTS), WEIGHTS.subarray(0, 9), ['m']],
  ['has nothing more', (_, response) => response.writeHead(416).end(), WEIGHTS, ['m']],
  ['sends other bytes', (_, response) => response.writeHead(206).end('x'), WEIGHTS.subarray(0, 9), []],
])('resuming from a server that %s leaves the right file or none', async ([, handle, had, left], context) => {
  const dir = tempFolder(context);
  writeFileSync(join(dir, `m.${SHA256.slice(0, 12)}.partial`), had);
  const pulled = download({ url: await serveHttp(context, handle), sha256: SHA256, to: join(dir, 'm'), resumes: true });
  await (left.length > 0 ? pulled : expect(pulled).rejects.toThrow('its SHA-256 is'));
  expect(readdirSync(dir)).toEqual(left);
});

test('a model fits where it leaves room for the daemon', () => {
  const machine = { total_mb: 2000, free_mb: 1200 };
  expect([700, 1000, 2600].map((needed) => howItFits(needed, machine))).toEqual(['now', 'if_freed', 'never']);
});

test("status and model list show each alias's pool", async (context) => {
  const server = await scriptedModel(context, () => 'status');
  const models = {
    main: { ...server.alias, pool: { min: 2 } },
    lost: { file: 'lost.gguf', pool: { min: 1 } },
    spare: { file: 'spare.gguf' },
  };
  const site = siteOnDisk(context, { models });
  await site.run();
  await eventually(async () =>
    expect((await site.cli('status')).stdout).toMatch(/lost +1 +unhealthy .*does not exist/),
  );
  const { aliases } = await site.json('model', 'list');
  expect(aliases.map(({ instances }) => instances.map(({ status }) => status))).toEqual([
    ['healthy', 'healthy'],
    ['unhealthy'],
    [],
  ]);
});
