import { readFileSync, statSync } from 'node:fs';
import { InvalidInput, messageOf } from '../core/errors.ts';

/** A file that a user has named. Each error begins with that name. */
export function readUsersFile(name: string, maxMb: number): Buffer {
  try {
    if (statSync(name).size <= maxMb * 1e6) return readFileSync(name);
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new InvalidInput(`${name}: ${isMissing ? 'no such file' : `cannot be read: ${messageOf(error)}`}`);
  }
  throw new InvalidInput(`${name}: it is over the limit of ${maxMb} MB`);
}
