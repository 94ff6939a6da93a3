import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

/** The path of a system program. Where it is missing, the test skips and names it. */
export function needProgram({ skip }, program) {
  const folders = [...process.env.PATH.split(delimiter), '/usr/sbin', '/sbin', '/lib/systemd'];
  const path = folders.map((folder) => join(folder, program)).find(existsSync);
  return path ?? skip(`${program} is not installed`);
}

/** The path of a public data file. These lie outside the project, in $GRIDWARDEN_TEST_DATA or ../shared/data. */
export function needData({ skip }, file) {
  const path = join(process.env.GRIDWARDEN_TEST_DATA ?? join(ROOT, '../shared/data'), file);
  return existsSync(path) ? path : skip(`the public data file ${file} is not in $GRIDWARDEN_TEST_DATA`);
}
