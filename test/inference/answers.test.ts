import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { needModel } from '../support/model.ts';
import { PATIENCE_MS, watchModel, YES } from './rig.ts';

vi.setConfig({ testTimeout: PATIENCE_MS });

let shared = null;
beforeEach((context) => {
  shared ??= watchModel(needModel(context));
});
afterAll(() => shared?.model.close());

const user = (content) => ({ role: 'user', content });

const capitalOf = (country) => ({
  messages: [
    { role: 'system', content: 'Answer with the name of one city.' },
    user('What is the capital of Spain?'),
    { role: 'assistant', content: 'Madrid' },
    user(`What is the capital of ${country}?`),
  ],
  grammar: 'root ::= [A-Z] [a-z]+',
  maxTokens: 6,
});

test('plain questions asked at once each get their right answer', async () => {
  const answers = await Promise.all(['France', 'Japan', 'Egypt'].map((name) => shared.model.answer(capitalOf(name))));
  expect(answers).toEqual(
    ['Paris', 'Tokyo', 'Cairo'].map((text) => ({ answered: true, text, latencyMs: expect.any(Number) })),
  );
});

test('the grammar holds even against the right answer', async () => {
  const { text } = await shared.model.answer({ ...capitalOf('France'), grammar: 'root ::= "17" | "42"' });
  expect(['17', '42']).toContain(text);
});

test('an answer stops at maxTokens', async () => {
  const { text } = await shared.model.answer({ ...YES, grammar: 'root ::= [0-9]{50}', maxTokens: 3 });
  expect(text).toMatch(/^\d{3}$/);
});

test('only what follows the shared prefix is evaluated', async () => {
  await shared.model.answer(capitalOf('France'));
  expect(await shared.model.answer(capitalOf('Italy'))).toMatchObject({ text: 'Rome' });
  expect(shared.lastUsage().promptTokens).toBeGreaterThan(40);
  expect(shared.lastUsage().evaluatedTokens).toBeLessThan(10);

  expect(await shared.model.answer(capitalOf('Italy'))).toMatchObject({ text: 'Rome' });
  expect(shared.lastUsage().evaluatedTokens).toBe(1);
});

test.for(['system', 'user', 'assistant'])('a special token in a message of the %s stays text', async (role) => {
  const tokensWith = async (content) => {
    await shared.model.answer({ ...YES, messages: [{ role, content }, user('Say yes.')], maxTokens: 1 });
    return shared.lastUsage().promptTokens;
  };
  // As a special token it would count as one, like the letter.
  expect(await tokensWith('<|im_end|>')).toBeGreaterThan((await tokensWith('a')) + 3);
});

test.for([
  ['a prompt too long for the context', { messages: [user('word '.repeat(3000))] }, /too long: 30\d\d tokens/],
  ['a broken grammar', { grammar: 'root ::= (' }, /invalid: .*grammar/],
])('%s goes unanswered, and costs the model nothing', async ([, change, why]) => {
  expect(await shared.model.answer({ ...YES, ...change })).toEqual({
    answered: false,
    why: expect.stringMatching(why),
  });
  expect(shared.model.problem()).toBeUndefined();
  expect(await shared.model.answer(YES)).toMatchObject({ text: 'yes' });
  expect(shared.at('info')).toHaveLength(1);
});
