import { lstatSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Failure } from '../core/errors.ts';
import { openForReading } from './database.ts';
import { describeFault } from './faults.ts';
import { sync } from './rescue.ts';

/** Copies the database as of one moment to a new file, and gives its size. A daemon may go on writing meanwhile. */
export function backUp(dataDir: string, file: string): number {
  const db = openForReading(dataDir);
  const partial = `${file}.${process.pid}.partial`;
  let isPartial = false;
  try {
    if (lstatSync(file, { throwIfNoEntry: false }))
      throw new Failure(`${file} exists, and is never overwritten; choose another name`);
    writeFileSync(partial, '', { flag: 'wx', mode: 0o640 });
    isPartial = true;
    db.prepare('VACUUM INTO ?').run(partial);
    sync(partial);
    // A rename would replace a file that has appeared meanwhile, and a FAT stick has no hard links.
    writeFileSync(file, '', { flag: 'wx' });
    renameSync(partial, file);
    sync(dirname(file));
    return statSync(file).size;
  } catch (error) {
    if (isPartial) rmSync(partial, { force: true });
    throw error instanceof Failure ? error : new Failure(`cannot back up to ${file}: ${describeFault(error)}`);
  } finally {
    db.close();
  }
}
