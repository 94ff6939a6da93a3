import type { Command } from 'commander';
import { group, siteCommand } from '../declare.ts';

export function addFaultCommands(program: Command): void {
  const fault = group(program, 'fault', 'show and clear the faults that are held on a network', 'fault list');
  siteCommand(fault, 'list', 'show the buses that no close may feed', 'fault list').action(async (options) =>
    (await import('./faults.ts')).list(options),
  );
  siteCommand(fault, 'clear <network>', 'say that its faults are repaired', 'fault clear town --reason "cable jointed"')
    .option('--reason <text>', 'why, for the audit trail')
    .action(async (network, options) => (await import('./faults.ts')).clear(network, options));
}
