// Before `npm test`: builds, and installs the real peers inside the checkout. Tests that lack one skip and name it.
import { installEnergyPlus } from '../drivers/energyplus/install.ts';
import { messageOf } from '../src/core/errors.ts';
import { build } from './build.ts';
import { installModel } from './model/install.ts';
import { installModelServers } from './model-servers.ts';
import { installPythonPeers } from './python-peers.ts';

build();
installPythonPeers();
for (const install of [installModel, installEnergyPlus, installModelServers]) {
  await install().catch((error: unknown) => console.error(`Some tests will skip: ${messageOf(error)}`));
}
