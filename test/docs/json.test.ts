import { expect, test } from 'vitest';
import { z } from 'zod';
import { event } from '../../src/api/agent-routes.ts';
import { commandSchema } from '../../src/api/operations.ts';
import { bidSchema, bookSchema } from '../../src/core/market.ts';
import { messageSchema } from '../../src/demand/request.ts';
import { builtInTools } from '../../src/tools/index.ts';
import { blocks } from './manual.ts';

const inputOf = (tool) => builtInTools.find(({ name }) => name === tool).input;

/** A request over MQTT. */
const sent = (schema) =>
  z
    .looseObject({ id: z.string(), expires: z.iso.datetime({ offset: true }) })
    .transform(({ id: _, expires: __, ...request }) => request)
    .pipe(schema);

/** What each page's JSON is an example of. */
const SCHEMAS = {
  'docs/agents.md': event,
  'docs/api.md': z.object({
    mcpServers: z.record(z.string(), z.object({ command: z.string(), args: z.array(z.string()) })),
  }),
  'docs/demand.md': sent(messageSchema),
  'docs/forecasts.md': inputOf('generation_forecast'),
  'docs/grid-agents.md': z.union([bookSchema, bidSchema]),
  'docs/grid.md': inputOf('state_estimation'),
  'docs/scada.md': sent(commandSchema),
};

test.for(blocks('json'))('the JSON at $where fits its schema', ({ page, text }) => {
  expect(Object.keys(SCHEMAS)).toContain(page);
  for (const value of text.split(/^(?=\{)/m)) expect(SCHEMAS[page].safeParse(JSON.parse(value)).error).toBeUndefined();
});
