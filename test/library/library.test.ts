import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { client } from '../../src/api/client.ts';
import { connect, defineAgent, defineTool, mockContext, startDaemon, startRuntime, z } from '../../src/index.ts';
import { eventually } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';

const double = defineTool({
  name: 'double',
  description: 'Doubles a number.',
  input: z.object({ x: z.number() }),
  output: z.object({ y: z.number().max(100) }),
  run: ({ x }) => ({ y: 2 * x }),
});

const counter = defineAgent({
  id: 'counter',
  tools: [double],
  state: { total: 0 },
  input: z.number(),
  async run({ input, call, state, remember, recall, log }) {
    state.total += input;
    await call(double, { x: input });
    await remember({ text: `added ${input}` });
    log.info(`at ${state.total}`);
    return { total: state.total, found: (await recall({ search: 'adding' })).length };
  },
});

test('a bare runtime runs agents for their results, and keeps their state in its folder', async (context) => {
  const [dataDir, events] = [tempFolder(context), []];
  const once = defineAgent({
    id: 'once',
    trigger: 'once',
    tools: ['double'],
    run: ({ call }) => call('double', { x: 4 }),
  });
  const options = { dataDir, agents: [counter, once], tools: [double], log: 'error' };
  let site = await startRuntime({ ...options, onEvent: (event) => events.push(event) });
  context.onTestFinished(() => site.close());
  expect((await site.run(counter, 2)).result).toEqual({ total: 2, found: 1 });
  expect((await site.result(once)).result).toEqual({ y: 8 });
  await expect(site.run(counter, 'two')).rejects.toThrow('counter cannot take this input');
  await eventually(() =>
    expect(events.flatMap(({ agent_name, type }) => (agent_name === 'counter' ? type : []))).toEqual([
      'agent_new_run',
      'parse',
      'execution_logs',
      'final_answer',
    ]),
  );
  await site.close();

  site = await startRuntime(options);
  await expect(site.run(counter, 60)).rejects.toThrow('double gave a result that breaks its own schema');
  expect((await site.run(counter, 3)).result).toEqual({ total: 5, found: 2 });
  expect((await site.result(once)).result).toEqual({ y: 8 });
});

test('a result that cannot travel is not blamed on the daemon', async (context) => {
  const agent = defineAgent({ id: 'odd', run: () => 1n });
  const site = await startRuntime({ agents: [agent], log: 'error' });
  context.onTestFinished(site.close);
  await expect(site.run(agent)).rejects.toThrow('its result was not taken: it cannot be put as JSON');
});

test("a program's agent obeys the operator, and comes back after the daemon's restart", async (context) => {
  vi.spyOn(console, 'error').mockImplementation(() => undefined);
  context.onTestFinished(() => vi.restoreAllMocks());
  const config = join(tempFolder(context), 'site.yaml');
  writeFileSync(config, 'site: { id: plant }\nlog: { level: error }');
  const operator = client(join(config, '../data/control.sock'));
  await expect(connect({ config })).rejects.toThrow('no daemon answers');
  let daemon = await startDaemon({ config });
  context.onTestFinished(() => daemon.close());

  const seen = [];
  const hooks = Object.fromEntries(['init', 'pause', 'resume', 'stop'].map((hook) => [hook, () => seen.push(hook)]));
  const run = ({ input, signal, propose }) => {
    if (input === 'sloppy') return void propose({}, 'nothing');
    seen.push('run');
    return new Promise(() => signal.addEventListener('abort', () => seen.push(signal.reason.message)));
  };
  const agent = defineAgent({ id: 'mine', ...hooks, run });
  await expect(connect({ config, agents: [{ ...agent, evry: '1s' }] })).rejects.toThrow(/agent mine: evry: .*"every"/);
  await expect(connect({ config, agents: [{ ...agent, writes: ['a.b'] }] })).rejects.toThrow('list "api:mine"');
  const site = await connect({ config, agents: [agent] });
  context.onTestFinished(() => site.close());
  await expect(connect({ config, agents: [agent] })).rejects.toThrow('already an agent named "mine"');
  await expect(site.run(agent, 'sloppy')).rejects.toThrow('writes: ');

  const hanging = site.run(agent).catch(({ message }) => message);
  await eventually(() => expect(seen).toContain('run'));
  await operator.post('/agents/mine/pause', {});
  expect(await hanging).toBe('the run of mine failed: it was paused');
  await daemon.close();
  daemon = await startDaemon({ config });
  await eventually(async () => expect(await operator.get('/agents')).toMatchObject([{ status: 'paused' }]));
  await operator.post('/agents/mine/resume', {});
  await eventually(async () => expect(await operator.get('/agents')).toMatchObject([{ status: 'ready' }]));
  await site.close();
  expect(seen).toEqual(['init', 'run', 'it was paused', 'pause', 'stop', 'init', 'stop']);
  expect(await operator.get('/agents')).toEqual([]);
});

test('the mock keeps state and memories as the daemon does', async () => {
  const mock = mockContext(counter);
  await mock.run(2);
  await expect(mock.run(60)).rejects.toThrow('breaks its own schema');
  expect([await mock.run(3), mock.state, mock.logs]).toEqual([
    { total: 5, found: 2 },
    { total: 5 },
    ['info: at 2', 'info: at 5'],
  ]);
});

test('the mock grants what the daemon would, and its expectations can fail', async () => {
  const mock = mockContext(
    defineAgent({
      id: 'a',
      reads: ['lobby'],
      tools: ['weather'],
      run: async ({ input, read, call, propose }) =>
        propose({ 'a.b': read(input) + (await call('weather')) }, 'a test'),
    }),
  );
  mock.set({ 'lobby.air': 19, 'lab.air': 20 });
  await expect(mock.run('lab.air')).rejects.toThrow('"lab.air" is not among the points');
  await expect(mock.run('lobby.air')).rejects.toThrow('tools.weather');
  mock.tools.weather = () => 1;
  mock.refusals['a.b'] = 'too high';
  expect(await mock.run('lobby.air')).toMatchObject([{ point: 'a.b', message: 'too high' }]);
  mock.expectCommands({ 'a.b': 20 });
  expect(() => mock.expectCommands({ 'a.b': 21 })).toThrow();
  expect(() => mock.expectCommands()).toThrow();
});

test('the package exports these and nothing else, since each must keep working for good', async () => {
  const names = 'connect defineAgent defineModelAgent defineTool mockContext startDaemon startRuntime z';
  expect(Object.keys(await import('../../src/index.ts')).sort()).toEqual(names.split(' '));
});
