import { expect, test } from 'vitest';
import { z } from 'zod';
import { Journal } from '../../src/agents/runtime/journal.ts';
import { virtualClock } from '../../src/core/clock.ts';
import { builtInTools } from '../../src/tools/index.ts';
import { ToolRegistry } from '../../src/tools/registry.ts';

const invert = {
  name: 'invert',
  description: 'Gives 1 / x.',
  input: z.strictObject({ x: z.number() }),
  output: z.object({ y: z.number() }),
  run: ({ x }) => (x < 0 ? new Promise(() => undefined) : { y: 1 / x }),
};

test('calls are checked both ways, counted and audited, and end with their signal', async () => {
  const audited = [];
  const tools = new ToolRegistry([invert], virtualClock(0), (call) => audited.push(call));
  const leaving = new AbortController();
  const call = (input, name = 'invert') => tools.call(name, input, 'operator', { signal: leaving.signal });
  expect(await call({ x: 4 })).toEqual({ y: 0.25 });
  await expect(call({ x: 'y'.repeat(9999) })).rejects.toThrow('invert cannot take this input: x: ');
  await expect(call({ x: 0 })).rejects.toThrow('breaks its own schema: y: ');
  await expect(call({}, 'invret')).rejects.toThrow('did you mean "invert"');
  const hanging = call({ x: -1 });
  leaving.abort(new Error('enough'));
  await expect(hanging).rejects.toThrow('enough');
  expect(tools.describe('invert')).toMatchObject({ calls: 4, failures: 3, input: { required: ['x'] } });
  expect(audited.map(({ input, error }) => [input.length, error !== null])).toEqual([
    [7, false],
    [301, true],
    [7, true],
    [8, true],
  ]);
  expect([tools.contains('invert'), tools.contains('constructor')]).toEqual([true, false]);
  expect(() => tools.register(invert)).toThrow('already a tool');
  expect(() => tools.register({ ...invert, name: 'a b' })).toThrow("a tool's name is");
});

test('every built-in tool can be described, and refuses a key that it does not know', () => {
  const tools = new ToolRegistry(builtInTools, virtualClock(0));
  for (const { name } of builtInTools) {
    expect(tools.describe(name).input, name).toMatchObject({ type: 'object', additionalProperties: false });
  }
});

test('a flood of lines reaches the disk once a minute, and only its newest', async () => {
  const [clock, saved] = [virtualClock(0), []];
  const journal = new Journal({ saveJournal: async (books) => saved.push(books.get('tools').length) }, clock);
  for (let tick = 0; tick < 3000; tick++) {
    journal.add('tools', { tick });
    clock.advance(50);
    journal.step();
  }
  expect(saved).toEqual([1000, 1000]);
});
