import { expect, test } from 'vitest';
import { z } from 'zod';
import { startSite } from '../support/site.ts';

const POINT = 'lobby.setpoint';
const ZONES = { lobby: { temperature: 'lobby.temperature', heating: POINT } };

async function start(context, more) {
  const writers = ['operator', 'api:a', 'api:b', ...(more?.agents ? ['agent:comfort'] : [])];
  const site = await startSite(context, { [POINT]: { min: 16, max: 26, fallback: 18, writers } }, more);
  const events = [];
  site.daemon.events.on('run', (event) => events.push(event));
  /** `run` may return nothing. */
  async function add(id, settings, run, rest = {}) {
    const agent = { inputs: [], outputs: [], stateSchema: z.unknown(), ...rest };
    agent.run = async (given) => ({ state: given.state, ...(await run(given)) });
    const type = { configSchema: z.unknown(), problems: () => [], create: () => agent };
    return site.operations.runtime.add({ id, settings, type });
  }
  const status = (id) => site.operations.runtime.get(id).status;
  return Object.assign(site, { add, events, status });
}

const propose = (value) => (context) => context.propose([{ point: POINT, value }], 'a test');
const never = () => new Promise(() => undefined);

test('an agent passes through its states, and each hook is called in its turn', async (context) => {
  const site = await start(context);
  const seen = [];
  const note = (what) => () => void seen.push(`${what} ${site.status('a')}`);
  const hooks = Object.fromEntries(['init', 'pause', 'resume', 'stop'].map((hook) => [hook, note(hook)]));
  let isLast = false;
  const runner = await site.add('a', { every: '1m' }, () => note('run')() ?? { done: isLast }, hooks);
  note('added')();
  await site.advance();
  note('between')();
  await runner.hold('paused', 'a test');
  await site.advance('5m');
  await runner.resume('a test');
  await site.advance();
  await runner.hold('stopped', 'a test');
  await expect(runner.hold('paused', 'a test')).rejects.toThrow('a is stopped');
  await expect(runner.trigger({ writer: 'a test' }, {})).rejects.toThrow('agent resume a');
  isLast = true;
  await runner.resume('a test');
  await site.advance();
  await site.advance('5m');
  expect(seen).toEqual([
    ...['added registered', 'init initializing', 'run running', 'between ready', 'pause paused', 'resume ready'],
    ...['run running', 'stop stopped', 'init initializing', 'run running', 'stop completed'],
  ]);
});

test('agents run once, on a period, on a change, or by hand', async (context) => {
  const site = await start(context);
  const settings = {
    once: { trigger: 'once' },
    period: { every: '10s' },
    change: { on_change: ['lobby.temp*'] },
    hand: { trigger: 'manual' },
  };
  for (const [id, entry] of Object.entries(settings)) await site.add(id, entry, () => undefined);
  for (let second = 1; second <= 25; second++) {
    if (second === 5) site.plant.values['lobby.temperature'] = 17;
    if (second === 7) site.plant.values['lobby.cooling'] = 27;
    if (second === 9) site.plant.silent.add('lobby.temperature');
    await site.advance();
  }
  await site.operations.runtime.get('hand').trigger({ writer: 'a test' }, {});
  const causes = (id) =>
    site.events.flatMap(({ type, agent_name, data }) =>
      type === 'agent_new_run' && agent_name === id ? data.cause : [],
    );
  expect(Object.keys(settings).map(causes)).toEqual([
    ['start'],
    ['start', 'period', 'period'],
    ['start', 'change', 'change'],
    ['hand'],
  ]);
  expect(site.status('once')).toBe('completed');
});

test('a failing agent backs off, keeps neither state nor proposals, and holds up no other', async (context) => {
  const site = await start(context);
  const tries = [];
  let isBroken = true;
  await site.add('a', { every: '1s' }, (given) => {
    tries.push(given.snapshot.now.mono / 1000);
    propose(22)(given);
    if (isBroken) throw new Error('a bug');
  });
  await site.add('early', { trigger: 'once' }, () => undefined, {
    init: () => isBroken && Promise.reject(new Error('not yet')),
  });
  const steady = await site.add('steady', { every: '1s' }, ({ input }) => input && Promise.reject(new Error(input)));
  expect(await steady.trigger({ writer: 'a test' }, { input: 'a slip by hand' })).toMatchObject({ status: 'failed' });
  expect([steady.status, steady.problem]).toEqual(['error', 'its run failed: a slip by hand']);
  expect(site.operations.health()).toEqual({ status: 'ok' });
  for (let second = 1; second <= 40; second++) await site.advance();
  expect(tries).toEqual([1, 6, 16, 36]);
  expect([steady.memory.saved.runs, site.plant.writes]).toEqual([40, []]);
  expect(site.operations.health().problems).toEqual([
    'api:a: its run failed: a bug',
    'api:early: it could not start: not yet',
  ]);
  expect(site.logged.filter((line) => line.includes('a bug'))).toHaveLength(1);
  isBroken = false;
  await site.advance('40s');
  expect([site.status('a'), site.status('early'), site.plant.writesTo(POINT)]).toEqual(['ready', 'completed', [22]]);
});

test('a run that hangs ends at its deadline, and its context is dead from then on', async (context) => {
  const site = await start(context);
  let kept;
  await site.add('a', { every: '1m', deadline: '20ms', tools: ['read_points'] }, (given) => {
    kept = given;
    propose(22)(given);
    return never();
  });
  await site.add('b', { every: '1m' }, propose(21));
  await site.advance();
  expect(await site.operations.agent('a')).toMatchObject({
    status: 'error',
    runs: 0,
    problem: expect.stringContaining('deadline of 20ms'),
  });
  expect(() => propose(23)(kept)).toThrow('deadline');
  await expect(kept.tools.call('read_points', {})).rejects.toThrow('deadline');
  await expect(kept.remember({ text: 'late' })).rejects.toThrow('deadline');
  expect(site.plant.writesTo(POINT)).toEqual([21]);
});

test('a pause ends the run under way and lets leases run out, and a stop ends them at once', async (context) => {
  const site = await start(context);
  const began = Promise.withResolvers();
  const runner = await site.add('a', { every: '10m' }, (given) => {
    propose(given.input ?? 22)(given);
    return given.input && (began.resolve() ?? never());
  });
  await site.advance();
  const report = runner.trigger({ writer: 'a test' }, { input: 24 });
  await began.promise;
  await expect(runner.trigger({ writer: 'a test' }, {})).rejects.toThrow('in the middle of a run');
  await runner.hold('paused', 'a test');
  expect(await report).toMatchObject({ status: 'failed', error: 'it was paused' });
  await site.advance();
  expect([site.plant.writesTo(POINT), site.operations.health().status]).toEqual([[22], 'ok']);
  await runner.hold('stopped', 'a test');
  await site.advance();
  expect(site.plant.writesTo(POINT)).toEqual([22, 18]);
});

test('agents come back after a crash as they were, also those made through the API', async (context) => {
  const site = await start(context, { zones: ZONES, agents: { comfort: { type: 'energy' } } });
  const { runtime } = site.operations;
  await runtime.add({ id: 'a', settings: { type: 'energy', every: '5m' } });
  await runtime.add({ id: 'b', settings: { type: 'energy', trigger: 'once' } });
  await expect(runtime.add({ id: 'comfort', settings: { type: 'energy' } })).rejects.toThrow('already an agent');
  await expect(runtime.add({ id: 'c', settings: { type: 'energy' } })).rejects.toThrow('list "api:c" among the');
  await site.advance();
  await runtime.get('comfort').hold('paused', 'a test');
  await site.crash();
  const summary = () => site.operations.agents().map(({ writer, status, runs }) => `${writer} ${status} ${runs}`);
  expect(summary()).toEqual(['agent:comfort paused 1', 'api:a ready 2', 'api:b completed 1']);

  await site.reload({ zones: {}, agents: {}, limits: {} });
  expect(site.operations.health().problems).toEqual([expect.stringMatching(/^api:a: .*no longer fits the site file/)]);
  await site.reload();
  await site.operations.runtime.get('a').hold('stopped', 'a test');
  await site.operations.runtime.forget('b');
  await expect(site.operations.runtime.forget('comfort')).rejects.toThrow('is in the site file');
  await site.restart();
  expect(summary()).toEqual(['agent:comfort paused 1', 'api:a stopped 3']);
  const lines = await site.operations.runtime.get('a').logbook.read('info', 1);
  expect(lines).toMatchObject([{ level: 'info', message: 'stopped by a test' }]);
  expect((await site.operations.runtime.add({ id: 'b', settings: { type: 'energy' } })).memory.saved.runs).toBe(0);
});

test('an agent made through the API keeps off after a change at the device', async (context) => {
  const site = await start(context);
  await site.add('a', { every: '1m' }, propose(22));
  await site.advance();
  site.plant.values[POINT] = 19;
  await site.advance();
  await site.advance('1m');
  expect([site.plant.writesTo(POINT), site.events.at(-1).data.verdict]).toEqual([[22], 'rejected']);
});

test('an agent reaches only the points, tools and agents that are granted to it', async (context) => {
  const site = await start(context, { zones: ZONES, agents: { comfort: { type: 'energy' } } });
  await site.add('b', { trigger: 'manual', tags: ['sums'] }, ({ input }) => ({ result: input + 1 }));
  await site.add('c', { trigger: 'manual' }, () => undefined);
  const settings = { trigger: 'manual', reads: ['lobby.temperature'], tools: ['read_points', 'read_trend'] };
  const why = (attempt) => attempt.catch(({ message }) => message);
  const run = async ({ snapshot, tools, team, latitude }) => ({
    result: {
      seen: ['lobby.temperature', 'lobby.cooling'].map((point) => snapshot.sample(point).quality),
      latitude: latitude(POINT),
      listed: (await tools.call('read_points', {})).points.map(({ id }) => id),
      trend: await why(tools.call('read_trend', { point: 'lobby.cooling' })),
      tool: await why(tools.call('weather', {})),
      team: team.list(),
      sum: (await team.run('b', { input: 1 })).result,
      strangers: [await why(team.run('c', {})), await why(team.run('comfort', {}))],
    },
  });
  const runner = await site.add('reader', settings, run, { members: ['b', 'comfort'] });
  const notAMember = expect.stringContaining('not an agent that reader may run');
  expect((await runner.trigger({ writer: 'a test' }, {})).result).toEqual({
    seen: ['good', 'bad'],
    listed: ['lobby.temperature'],
    trend: expect.stringContaining('not among the points granted'),
    tool: expect.stringContaining('not among the tools granted'),
    team: [expect.objectContaining({ id: 'b', tags: ['sums'] })],
    sum: 2,
    strangers: [notAMember, notAMember],
  });
  expect(await site.operations.runtime.toolCalls()).toMatchObject([
    { tool: 'read_points', caller: 'api:reader', error: null },
    { tool: 'read_trend', input: '{"point":"lobby.cooling"}', error: expect.any(String) },
  ]);

  const began = Promise.withResolvers();
  await site.add('slow', { trigger: 'manual' }, () => began.resolve() ?? never());
  const host = await site.add('host', { trigger: 'manual' }, ({ team }) => team.run('slow', {}), { members: ['*'] });
  const leaving = new AbortController();
  const report = host.trigger({ writer: 'a test' }, { signal: leaving.signal });
  await began.promise;
  leaving.abort();
  expect((await report).status).toBe('failed');
  await expect.poll(() => [site.status('host'), site.status('slow')]).toEqual(['ready', 'ready']);
});

test("a run's events come in order, in the site's language", async (context) => {
  const site = await start(context, { site: { id: 'test', language: 'zh' } });
  await site.add('a', { trigger: 'once', tools: ['read_points'] }, async (given) => {
    await given.tools.call('read_points', { match: POINT });
    propose(22)(given);
    propose(40)(given);
  });
  await site.advance();
  expect(site.events.map(({ type, content }) => `${type} ${content}`)).toEqual([
    'agent_new_run 首次运行',
    'parse 调用工具 read_points，参数：{"match":"lobby.setpoint"}',
    expect.stringMatching(/^execution_logs 工具 read_points 返回：.*"value":20/),
    'final_answer 已完成',
    ...[/^verdict lobby.setpoint = (22: 已接受; 已确认|40: 已拒绝; )/, /^verdict /].map((text) =>
      expect.stringMatching(text),
    ),
  ]);
  expect(new Set(site.events.map(({ run_id, agent_name }) => run_id + agent_name)).size).toBe(1);
});

test('memories, checkpoints and the count of runs outlast a restart, and a state has a bound', async (context) => {
  const site = await start(context);
  const run = async ({ input, remember, recall, checkpoint }) => {
    if (input?.text) await remember(input);
    if (input?.text) checkpoint('noted');
    return { result: await recall({ since: '1h' }), state: input === 'big' ? 'x'.repeat(5e6) : 1 };
  };
  const ask = (id, input) => site.operations.runtime.get(id).trigger({ writer: 'a test' }, { input });
  await site.add('a', { trigger: 'manual' }, run);
  await ask('a', { text: 'old' });
  await site.advance('2h');
  await ask('a', { kind: 'fault', text: 'new', data: { code: 7 } });
  await ask('a');
  await site.restart();
  for (const id of ['a', 'b']) await site.add(id, { trigger: 'manual' }, run);
  expect(await site.operations.agent('a')).toMatchObject({ runs: 3, checkpoints: [{ name: 'noted' }, {}] });
  expect((await ask('a')).result).toMatchObject([{ kind: 'fault', text: 'new', data: { code: 7 } }]);
  expect((await ask('b')).result).toEqual([]);
  expect((await ask('a', 'big')).error).toContain('over the limit of 4 MiB');
  expect((await ask('a', { text: 'x'.repeat(4001) })).error).toContain('cannot remember this: text');
});
