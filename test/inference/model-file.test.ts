import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openModel } from '../../src/inference/client.ts';
import { tempFolder } from '../support/folder.ts';
import { keptLog } from '../support/site.ts';

test('a model that does not fit the free memory is not loaded', async (context) => {
  const file = join(tempFolder(context), 'huge.gguf');
  writeFileSync(file, 'GGUF');
  truncateSync(file, 4e12);
  const model = openModel({ file, timeoutMs: 60_000 }, keptLog().log);
  context.onTestFinished(model.close);
  expect(await model.answer({ messages: [], grammar: 'root ::= "a"', maxTokens: 1 })).toEqual({
    answered: false,
    why: expect.stringContaining('needs about 4000300 MB'),
  });
});
