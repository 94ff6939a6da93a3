import { expect, test } from 'vitest';
import { choose } from '../../src/agents/energy/choose.ts';

test('an unchanged situation reuses the last answer, and a failure is not kept', async () => {
  const answers = [
    { answered: false, why: 'slow' },
    ...['eco', 'comfort', 'eco'].map((text) => ({ answered: true, text, latencyMs: 7 })),
  ];
  const model = { answer: async () => answers.shift() };
  async function pick(kelvins, scores) {
    const candidates = Object.entries(scores).map(([name, score]) => ({ name, score }));
    const { chosen, by, latency_ms } = await choose(model, `People are ${kelvins} K too cold`, candidates);
    return [chosen.name, by, latency_ms];
  }
  expect(await pick(0.2, { eco: 1, comfort: 2 })).toEqual(['eco', 'score', undefined]);
  expect(await pick(0.2, { eco: 1, comfort: 2 })).toEqual(['eco', 'model', 7]);
  expect(await pick(0.4, { eco: 3, comfort: 5 })).toEqual(['eco', 'model', 0]);
  expect(await pick(2.5, { eco: 3, comfort: 5 })).toEqual(['comfort', 'model', 7]);
  expect(await pick(2.5, { comfort: 3, eco: 5 })).toEqual(['eco', 'model', 7]);
});
