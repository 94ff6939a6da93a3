import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { mockExchange } from '../../scripts/mock-exchange.ts';
import { apiRoutes } from '../../src/api/routes.ts';
import { startFeeder } from '../support/feeder.ts';
import { serveHttp } from '../support/http-server.ts';

const EXAMPLE = readFileSync(join(import.meta.dirname, '../../config/grid-agents.yaml'), 'utf8');

test.for(['agent', 'api'])('the agents of the example do their jobs, as %s:<id>', async (kind, context) => {
  let wall = Date.parse('2027-01-04T18:00:00Z');
  const url = await serveHttp(
    context,
    mockExchange(60_000, () => wall),
  );
  const { agents, data_dir: _, ...example } = parse(EXAMPLE.replaceAll('"agent:', `"${kind}:`));
  example.devices.exchange.url = url;
  const site = await startFeeder(context, (document) =>
    Object.assign(document, example, { agents: kind === 'agent' ? agents : {} }),
  );
  const api = apiRoutes(site.operations);
  for (const [id, entry] of kind === 'api' ? Object.entries(agents) : []) {
    const body = JSON.stringify({ id, ...entry });
    const response = await api.request('/agents', {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json' },
    });
    expect(await response.json()).toMatchObject({ agent_id: id, status: 'running' });
  }
  await site.daemon.settle();
  wall += 60_000;
  await site.advance(60, 60);

  const choiceOf = async (id) => (await (await api.request(`/agents/${id}`)).json()).last_decision.choice;
  expect(await choiceOf('dispatch')).toBe('grid 4 MW, gas 1 MW');
  expect(await choiceOf('health')).toBe('maintain b1');
  expect(await choiceOf('planner')).toBe('new cable to the Market');
  expect(await choiceOf('trader')).toContain('deliver 0.75 MW');
  expect([site.value('generator2_power'), site.value('generator3_power')]).toEqual([1, 0.75]);
  expect(site.operations.health()).toEqual({ status: 'ok' });
});
