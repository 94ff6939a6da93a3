import { readdirSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { needModel } from '../support/model.ts';
import { PATIENCE_MS, scratchFile, startModel, watchModel, YES } from './rig.ts';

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
    ['Paris', 'Tokyo', 'Cairo'].map((text) => ({
      answered: true,
      text,
      latencyMs: expect.any(Number),
      confidence: expect.any(Number),
    })),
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

test('a known answer is surer than a guess, and its rivals are given', async () => {
  const among = (grammar) => shared.model.answer({ ...capitalOf('France'), grammar, wantsOpenings: true });
  const known = await among('root ::= "Paris" | "London"');
  expect(known.confidence).toBeGreaterThan(0.9);
  expect(known.confidence).toBeGreaterThan((await among('root ::= [0-9]')).confidence);
  expect(known.openings[0].text).toBe('Paris');
  expect(known.openings.map(({ text }) => text)).toContain('London');
});

test('the answer comes in pieces, each of whole characters', async () => {
  const pieces = [];
  await shared.model.answer(
    { ...YES, grammar: 'root ::= "温度 ok"', maxTokens: 20 },
    { onText: (piece) => pieces.push(piece) },
  );
  expect(pieces.length).toBeGreaterThan(1);
  expect(pieces.join('')).toBe('温度 ok');
});

test('a stop ends a turn that would have gone on for minutes, and one that waits', async () => {
  const stop = new AbortController();
  const endless = { ...YES, grammar: 'root ::= [0-9] root', maxTokens: 1900 };
  const onText = vi.fn(() => stop.abort());
  const answers = [1, 2].map(() => shared.model.answer(endless, { signal: stop.signal, onText }));
  expect(await Promise.all(answers)).toEqual(Array(2).fill({ answered: false, why: 'the turn was stopped' }));
  const generated = () => shared.at('debug').filter((line) => line.includes('evaluated')).length;
  const before = generated();
  expect(await shared.model.answer(YES)).toMatchObject({ text: 'yes' });
  expect(generated()).toBe(before + 1);
  expect(onText).toHaveBeenCalledOnce();
});

test("kept messages outlive another caller's turn, and a damaged copy of them crashes the model only once", async (context) => {
  const promptFolder = dirname(scratchFile());
  const { model, lastUsage, loaded } = startModel(needModel(context), { promptFolder });
  const shares = [];
  async function evaluatedFor(country, city) {
    await model.answer({ ...YES, messages: [{ role: 'system', content: 'Obey.' }, user('Yes?')], maxTokens: 1 });
    const answer = await model.answer({ ...capitalOf(country), keep: 3 }, { onReading: (share) => shares.push(share) });
    expect(answer).toMatchObject({ text: city });
    return lastUsage().evaluatedTokens;
  }
  expect(await evaluatedFor('France', 'Paris')).toBeGreaterThan(40);
  expect(shares.at(-1)).toBe(1);
  expect(await evaluatedFor('Italy', 'Rome')).toBeLessThan(16);
  truncateSync(join(promptFolder, readdirSync(promptFolder)[0]), 5000);
  await model.answer(YES);
  expect(await model.answer({ ...capitalOf('Japan'), keep: 3 })).toMatchObject({ answered: false });
  await loaded(2);
  expect(await evaluatedFor('Japan', 'Tokyo')).toBeGreaterThan(40);
});
