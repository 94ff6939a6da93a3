import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from './support/folder.ts';
import { ROOT } from './support/needs.ts';

test.for([
  ['src/core/a.ts', "import '../host/log.ts';", 'core imports nothing'],
  ['src/safety/a.ts', "import '../control/gate.ts';", 'imports only core'],
  ['src/safety/a.ts', "import 'node:fs/promises';", 'does no I/O'],
  ['src/grid/flow/a.ts', "import '../../host/solver.ts';", 'imports only core'],
  ['src/grid/a.ts', 'export const luck = Math.random();', 'Time and chance'],
  ['src/forecast/a.ts', "import '../series/csv.ts';", 'imports only core'],
  ['src/forecast/a.ts', 'export const now = Date.now();', 'Time and chance'],
  ['src/store/a.ts', "import '../safety/limits.ts';", 'imports only core'],
  ['src/control/a.ts', "import '../store/store.ts';", 'only core and safety'],
  ['src/control/a.ts', 'export const now = Date.now();', 'Time and chance'],
  ['src/building/a.ts', 'export const luck = Math.random();', 'Time and chance'],
  ['src/agents/energy/a.ts', 'setTimeout(() => 1, 1);', 'Time and I/O'],
  ['src/agents/energy/a.ts', "import '../../control/gate.ts';", 'only core and building'],
  ['src/api/a.ts', "import '../../drivers/index.ts';", 'narrow interfaces'],
  ['src/mcp/a.ts', "import '../control/gate.ts';", 'narrow interfaces'],
  ['src/library/a.ts', "import '../control/cycle.ts';", 'narrow interfaces'],
  ['src/tools/site/a.ts', "import '../../api/operations.ts';", 'only reads or computes'],
  ['src/notes/a.ts', "import '../safety/limits.ts';", 'only core, building and language'],
  ['src/weather/a.ts', "import '../store/store.ts';", 'imports only core'],
  ['src/cli/a.ts', "import 'node-llama-cpp';", 'Only the model process'],
  ['src/cli/a.ts', 'export const forged = {} as Permit;', 'Only the gate'],
  ['drivers/modbus/a.ts', "import '../../src/safety/limits.ts';", 'only core and host'],
  ['drivers/modbus/wire/a.ts', "import '../../../src/safety/limits.ts';", 'only core and host'],
  ['drivers/mqtt/a.ts', "import '../modbus/driver.ts';", 'only core and host'],
])('the linter refuses in %s: %s', ([file, code, message], context) => {
  const folder = tempFolder(context);
  for (const path of ['biome.json', '.gitignore', 'scripts/lint']) {
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }
  mkdirSync(dirname(join(folder, file)), { recursive: true });
  writeFileSync(join(folder, file), `${code}\n`);
  const { status, stderr } = spawnSync(join(ROOT, 'node_modules/.bin/biome'), ['lint', file], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(stderr).toContain(message);
  expect(status).toBe(1);
});
