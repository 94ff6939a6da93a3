import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { installModel } from '../../scripts/model/install.ts';
import { Failure } from '../../src/core/errors.ts';

/** An empty folder, and a mirror that answers everything with this status and the wrong content. */
async function setUp(status) {
  const requests = [];
  const mirror = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(status, { connection: 'close' }).end('{}');
  }).listen(0, '127.0.0.1');
  await once(mirror, 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${mirror.address().port}/hub/`);
  const folder = mkdtempSync(join(tmpdir(), 'gridwarden-install-'));
  onTestFinished(() => {
    mirror.close();
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  return { requests, folder, file: join(folder, 'model.gguf') };
}

test.for([
  [403, /^the model .* could not be installed: .*HTTP 403$/],
  [200, /^the model .* could not be installed: .*its SHA-256 is \w+, not \w+$/],
])('a bad mirror (%i) gives a failure of one line, and leaves nothing', async ([status, message]) => {
  const { requests, folder, file } = await setUp(status);
  const error = await installModel(file).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Failure);
  expect(error.message).toMatch(message);
  expect(requests).toEqual([expect.stringMatching(/^\/hub\/HuggingFaceTB\/[\w-]+\/resolve\/\w{40}\/config\.json$/)]);
  expect(readdirSync(folder)).toEqual([]);
});

test('a model that is there is not fetched again', async () => {
  const { requests, file } = await setUp(403);
  writeFileSync(file, 'GGUF');
  expect(await installModel(file)).toBe(file);
  expect(requests).toEqual([]);
});

test('what an interrupted install left is removed, and a running one is left alone', async () => {
  const { folder, file } = await setUp(403);
  const ended = spawnSync(process.execPath, ['--version']).pid;
  for (const pid of [ended, process.ppid]) mkdirSync(join(folder, `installing-${pid}`));
  await expect(installModel(file)).rejects.toThrow(Failure);
  expect(readdirSync(folder)).toEqual([`installing-${process.ppid}`]);
});
