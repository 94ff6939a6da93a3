import { expect, test } from 'vitest';
import { withProcesses } from '../../scripts/fleet/processes.ts';
import { runTrial } from '../../scripts/fleet/trial.ts';
import { needProgram } from '../support/needs.ts';

test('three simulated sites meet a fleet cap though one is killed, and return when the orchestrator is', {
  timeout: 600_000,
}, async (context) => {
  needProgram(context, 'mosquitto');
  await withProcesses({}, async (rig) => {
    // With no cap they are 15 % over it.
    const plan = { sizes: [3, 10, 10], capShare: 0.9, length: 4 };
    const { failures, killed } = await runTrial(rig, plan);
    expect([failures, killed]).toEqual([[], 'site-1']);
  });
});
