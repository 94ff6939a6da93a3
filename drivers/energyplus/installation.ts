import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Failure, InvalidInput } from '../../src/core/errors.ts';
import { cacheFolder } from '../../src/host/folders.ts';

export type Installation = { home: string; library: string };

const LIBRARIES = ['libenergyplusapi.so', 'libenergyplusapi.dylib'];
const EXAMPLES = {
  model: { file: 'RefBldgSmallOfficeNew2004_Chicago.idf', folders: ['ExampleFiles', 'pyenergyplus/data/model'] },
  weather: {
    file: 'USA_IL_Chicago-OHare.Intl.AP.725300_TMY3.epw',
    folders: ['WeatherData', 'pyenergyplus/data/weather'],
  },
};

/** Where `simulate setup` installs. The number is that of the EnergyPlus inside the pinned wheel. */
export function managedHome(): string {
  return join(cacheFolder(), 'energyplus-25.2.0');
}

export function installationAt(home: string): Installation | undefined {
  const library = LIBRARIES.map((file) => join(home, file)).find(existsSync);
  return library === undefined ? undefined : { home, library };
}

/** A wrong $ENERGYPLUS_HOME is an error: passing over it would give figures from a version that was not asked for. */
export function findEnergyPlus(): Installation | undefined {
  const named = process.env.ENERGYPLUS_HOME;
  if (!named) return installationAt(managedHome());
  const found = installationAt(resolve(named));
  if (found) return found;
  throw new InvalidInput(
    `ENERGYPLUS_HOME is ${named}, which holds no ${LIBRARIES[0]}. Point it at an EnergyPlus installation, or unset it.`,
  );
}

/** A small office, or Chicago's weather. Both come with the official release and with the wheel. */
export function exampleFile({ home }: Installation, kind: keyof typeof EXAMPLES): string {
  const { file, folders } = EXAMPLES[kind];
  const path = folders.map((folder) => join(home, folder, file)).find(existsSync);
  if (path === undefined) throw new Failure(`the EnergyPlus in ${home} has no ${file}. Name a file with --${kind}.`);
  return path;
}
