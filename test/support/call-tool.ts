import { readFileSync } from 'node:fs';
import { systemClock } from '../../src/host/clock.ts';
import { builtInTools } from '../../src/tools/index.ts';
import { ToolRegistry } from '../../src/tools/registry.ts';

export const fileAt = (name, column) => ({ name, bytes: readFileSync(name), column });
export const fileOf = (text, column) => ({ name: 'series.csv', bytes: Buffer.from(text), column });

/** Calls a tool as `tool call` does with no daemon, but runs its jobs in this thread, which is quicker. */
export function callTool(name, input, data = {}) {
  const services = { forecast: () => undefined, compute: async (job, args) => job.run(...structuredClone(args)) };
  const context = { site: undefined, services, data, signal: new AbortController().signal };
  return new ToolRegistry(builtInTools, systemClock).call(name, input, 'test', context);
}
