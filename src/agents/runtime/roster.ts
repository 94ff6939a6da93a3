import { type AgentEntry, AgentRunner, type RunnerParts } from './runner.ts';

/** The runners for a site file's agents. One that ran before keeps its runner, and so its state. */
export async function runnersFor(
  entries: AgentEntry[],
  before: AgentRunner[],
  parts: RunnerParts,
): Promise<AgentRunner[]> {
  const runners: AgentRunner[] = [];
  for (const entry of entries) {
    const kept = before.find((runner) => runner.entry.id === entry.id && runner.entry.type === entry.type);
    const runner = kept ?? new AgentRunner(entry, parts);
    if (!kept) await runner.memory.load(parts.log);
    runners.push(runner);
  }
  return runners;
}
