import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { MAIN } from '../../scripts/build.ts';
import { Runs } from '../../src/simulation/runs.ts';
import { builtInTools } from '../../src/tools/index.ts';
import { eventually, siteOnDisk } from '../support/cli.ts';
import { running, SETPOINT } from './thermostat.ts';

/** The official client. */
async function connect(context, site, mode) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const args = [MAIN, 'mcp', '--config', site.file, '--data-dir', join(site.folder, 'runs')];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  context.onTestFinished(() => client.close());
  const list = async () => (await client.listTools()).tools;
  async function call(name, input) {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: input });
    return isError ? content[0].text : structuredContent;
  }
  const writing = async () => (await list()).filter((tool) => !tool.annotations.readOnlyHint).map(({ name }) => name);
  return { list, call, writing };
}

const asking = (value) => ({ writes: [{ point: SETPOINT, value }], reason: 'a test' });

test('an MCP client reads the site, and writes only as "mcp" where a limit lists it', async (context) => {
  const more = {
    zones: { lobby: { temperature: 'lobby.temperature', heating: SETPOINT } },
    agents: { comfort: { type: 'energy', trigger: 'manual' } },
    tariff: { price_per_kwh: 0.1 },
  };
  const { thermostat, site } = await running(context, { writers: ['operator', 'agent:comfort'] }, more);
  const { list, call, writing } = await connect(context, site, 'legacy');
  expect((await list()).map(({ name }) => name)).toEqual(expect.arrayContaining(builtInTools.map(({ name }) => name)));
  expect(await writing()).toEqual([]);
  expect((await call('read_points', { match: 'lobby.temperature' })).points).toMatchObject([{ value: 18.4 }]);
  expect((await call('read_limits', { points: [SETPOINT] })).points).toMatchObject([{ limit: { min: 16, max: 26 } }]);
  expect((await call('read_tariff')).prices).toMatchObject([{ price_per_kwh: 0.1 }]);
  expect(await call('read_trend', { point: 'lobby.temp' })).toContain('unknown point');
  expect(await call('propose', asking(21))).toMatchObject({ writer: 'mcp', verdict: 'rejected' });
  expect(await call('propose', { ...asking(21), writer: 'operator' })).toContain('unknown key "writer"');

  const limits = { [SETPOINT]: { ...thermostat.document.limits[SETPOINT], writers: ['agent:comfort', 'mcp'] } };
  site.save({ ...thermostat.document, ...more, limits });
  await site.cli('reload');
  expect(await writing()).toEqual(['propose', 'release']);
  expect(await call('check_proposal', asking(21))).toMatchObject({ verdict: 'accepted', outcome: 'not_sent' });
  expect(await call('propose', asking(30))).toMatchObject({ verdict: 'rejected', findings: [{ rule: 'max' }] });
  expect(await thermostat.written()).toEqual([]);
  expect(await call('propose', asking(21))).toMatchObject({ writer: 'mcp', outcome: 'confirmed' });
  expect((await call('read_fallbacks')).leases).toMatchObject([{ point: SETPOINT, writer: 'mcp', value: 21 }]);
  await call('release', { point: SETPOINT });
  await eventually(async () => expect(await thermostat.written()).toEqual([210, 180]));

  await site.cli('agent', 'trigger', 'comfort');
  const [decision] = (await call('read_candidates', { agent: 'comfort' })).decisions;
  expect(decision.candidates.map(({ name }) => name)).toContain(decision.choice);
  expect(decision.proposals).toMatchObject([{ verdict: 'accepted' }]);
  expect(await site.json('tool', 'list', '--calls')).toContainEqual(expect.objectContaining({ caller: 'mcp' }));
});

test('with no daemon it lists its tools, says what is missing, and still diagnoses simulations', async (context) => {
  const site = siteOnDisk(context, {});
  const run = { run_id: 'rule-1', started_at: '2027-01-04T10:00:00Z', status: 'failed', error: 'no such zone' };
  await new Runs(join(site.folder, 'runs')).save(run);
  const { list, call, writing } = await connect(context, site, { pin: '2026-07-28' });
  expect([(await list()).length > builtInTools.length, await writing()]).toEqual([true, []]);
  expect(await call('site_status')).toContain('start one with "gridwarden run"');
  expect(await call('simulation_diagnostics')).toMatchObject({ simulated: true, run });
  expect(await call('simulation_diagnostics', { run_id: 'rule-2' })).toContain('did you mean "rule-1"');
});
