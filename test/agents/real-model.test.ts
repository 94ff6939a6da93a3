import { expect, test } from 'vitest';
import { needModel } from '../support/model.ts';
import { startSite } from '../support/site.ts';

test('a real model reads a point and answers with its value', { timeout: 600_000 }, async (context) => {
  const site = await startSite(
    context,
    {},
    {
      values: { 'lobby.temperature': 17.3, 'office.temperature': 22.8 },
      models: { small: { file: needModel(context), threads: 1, timeout: '5m' } },
      agents: { rooms: { type: 'react', tools: ['read_points'], reads: ['*'], deadline: '10m' } },
    },
  );
  const report = await site.operations.runtime
    .get('rooms')
    .trigger({ writer: 'a test' }, { input: 'How warm is the lobby?' });
  expect(report).toMatchObject({ answer: expect.stringMatching(/17\.3.* \[lobby\.temperature = 17\.3\]$/) });
});
