import { createHash, hash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../src/host/folders.ts';

/** One hash of the project's files that match the patterns. */
export function sourceHash(...patterns: string[]): string {
  const sum = createHash('sha256');
  for (const file of globSync(patterns, { cwd: packageRoot() }).sort()) {
    sum.update(file).update(readFileSync(join(packageRoot(), file)));
  }
  return sum.digest('hex');
}

/** The result of `work`, which runs only where the folder has none for these inputs. */
export async function cached<Value>(folder: string, inputs: unknown, work: () => Promise<Value>): Promise<Value> {
  const file = join(folder, `${hash('sha256', JSON.stringify(inputs)).slice(0, 32)}.json`);
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));
  const value = await work();
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(value));
  renameSync(`${file}.${process.pid}`, file);
  return value;
}
