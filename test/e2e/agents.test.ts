import { spawn, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, gridwarden } from '../support/cli.ts';
import { ROOT } from '../support/needs.ts';
import { project } from '../support/project.ts';
import { running } from './thermostat.ts';

test('the first agent of the manual sets a real thermostat, and the CLI steers it', async (context) => {
  const zones = { lobby: { temperature: 'lobby.temperature', heating: 'lobby.setpoint' } };
  const { thermostat, site } = await running(context, { writers: ['api:frost-guard', 'api:annex'] }, { zones });
  const program = spawn(process.execPath, ['frost-guard.js', site.file], { cwd: project(context) });
  context.onTestFinished(() => program.kill('SIGKILL'));
  let said = '';
  for (const stream of [program.stdout, program.stderr]) stream.on('data', (text) => (said += text));
  await eventually(() => expect(said).toContain('\n'));
  expect([said, await thermostat.written()]).toEqual(['asked for 20 °C (accepted, confirmed)\n', [200]]);

  const { code, stdout } = await site.cli('agent', 'trigger', 'frost-guard');
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/parse +calling setpoint_for.*verdict +lobby.setpoint = 20: accepted/s),
  ]);
  program.kill('SIGKILL');
  await eventually(async () =>
    expect((await site.cli('agent', 'logs', 'frost-guard')).stdout).toMatch(/ERROR .*its program has gone/),
  );
  await site.cli('agent', 'stop', 'frost-guard', '--forget');
  await eventually(async () => expect(await thermostat.written()).toEqual([200, 180]));

  const settings = join(site.folder, 'annex.yaml');
  const start = (text) =>
    writeFileSync(settings, text) ?? site.cli('agent', 'run', 'energy', '--id', 'annex', '--settings', settings);
  expect(await start('zones: [lobby]\nstep_c: big')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('annex.yaml:2: step_c: expected'),
  });
  expect((await start('every: 1h\nconfig: { zones: [lobby] }')).stdout).toContain('writes as api:annex');
  expect(await site.json('agent', 'pause', 'annex')).toMatchObject({ status: 'paused' });
  expect((await site.json('tool', 'call', 'read_points')).points[0]).toMatchObject({ value: 18.4 });
});

test('a tool that needs a site says so without one', async () => {
  const { code, stderr } = await gridwarden(['tool', 'call', 'read_points'], { GRIDWARDEN_CONFIG: '/no/such.yaml' });
  expect([code, stderr]).toEqual([1, expect.stringContaining('needs its running daemon')]);
});

test('the types hold under strict TypeScript, outside the checkout', (context) => {
  const cwd = project(context);
  writeFileSync(
    join(cwd, 'use.ts'),
    `import { defineAgent, defineTool, mockContext, startRuntime, z } from 'gridwarden';
    const tool = defineTool({ name: 't', description: '', input: z.object({ x: z.number() }), output: z.string(), run: ({ x }) => x.toFixed() });
    const agent = defineAgent({ id: 'a', tools: [tool], state: { n: 0 }, input: z.number(),
      run: async ({ call, input, state }) => ({ text: await call(tool, { x: input + state.n }) }) });
    const bare = defineAgent({ id: 'b', run: ({ read }) => read('a.b') });
    const site = await startRuntime({ agents: [agent, bare], tools: [tool] });
    export const text: string = (await site.run(agent, 1)).result.text;
    export const n: number = mockContext(agent).state.n;
    await site.run('comfort');
    // @ts-expect-error
    await site.run(agent, 'one');
    // @ts-expect-error
    defineAgent({ id: 'c', run: ({ call }) => call(tool, { x: 'one' }) });`,
  );
  const flags = `--noEmit --strict --skipLibCheck --module nodenext --target es2024 --types node --typeRoots`.split(
    ' ',
  );
  const args = [...flags, join(ROOT, 'node_modules/@types'), 'use.ts'];
  expect(spawnSync(join(ROOT, 'node_modules/.bin/tsc'), args, { cwd, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });
});
