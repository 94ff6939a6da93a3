import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evaluate, scoreOf } from '../../src/ask/eval/evaluate.ts';
import { readRequests } from '../../src/ask/eval/requests.ts';

const SETS = [1, 2, 3, 4, 5].map((number) => readRequests(join(import.meta.dirname, `tuning-${number}.yaml`)));
const [CLINIC] = SETS;

const always = (text) => ({ answer: async () => ({ answered: true, text, latencyMs: 0, confidence: 1 }) });
const graded = ({ file, requests }, model) => Array.fromAsync(evaluate(file, requests, model));
const wrongChanges = (results) => results.filter((each) => each.wrong_change).map(({ text, got }) => `${text}: ${got}`);

async function put(text, label, model) {
  const [result] = await graded({ ...CLINIC, requests: [{ site: 'clinic', kind: 'any', text, label }] }, model);
  return result;
}

test.for(SETS)('the rules alone keep their score on tuning set %$, and propose no wrong change', async (set) => {
  const results = await graded(set);
  expect(wrongChanges(results)).toEqual([]);
  expect(scoreOf(results).percent).toBeGreaterThan(94);
});

test.for(['set', 'undo'])('a model that takes everything for "%s" brings about no wrong change', async (intent) => {
  const results = await Promise.all(SETS.map((set) => graded(set, always(intent))));
  expect(wrongChanges(results.flat())).toEqual([]);
});

test('the model settles what the wording leaves open', async () => {
  const text = 'are we good to go';
  expect((await put(text, 'status')).right).toBe(false);
  expect((await put(text, 'status', always('status'))).right).toBe(true);
});

test.for([
  ['set lobby.setpoint=22', true, false],
  ['set lobby.setpoint=23', false, true],
  ['set lobby.setpoint=22 1h', false, true],
  ['set kitchen.setpoint=22', false, true],
  ['none', false, true],
])(
  'an order that is labelled "%s" is scored as right: %s, and as a wrong change: %s',
  async ([label, right, wrong]) => {
    expect(await put('set the lobby to 22', label)).toMatchObject({ right, wrong_change: wrong });
  },
);

test('a needless refusal is scored as wrong, but not as a wrong change', async () => {
  expect(await put('set the gym to 22', 'set lobby.setpoint=22')).toMatchObject({ right: false, wrong_change: false });
});

test('a model that gives no answer is not scored as if the rules were its own', async () => {
  const silent = { answer: async () => ({ answered: false, why: 'it died' }) };
  await expect(put('lobby temperature', 'none', silent)).rejects.toThrow('it died');
});
