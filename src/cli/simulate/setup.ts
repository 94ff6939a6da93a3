import { installEnergyPlus } from '../../../drivers/energyplus/install.ts';
import { findEnergyPlus } from '../../../drivers/energyplus/installation.ts';
import { print, printJson } from '../output.ts';

export async function setup({ from, json }: { from?: string; json?: boolean }): Promise<void> {
  const installed = findEnergyPlus() === undefined;
  const { home } = await installEnergyPlus(from);
  if (json) printJson({ home, installed });
  else print(`EnergyPlus is ${installed ? 'now' : 'already'} in ${home}. Try: gridwarden simulate run`);
}
