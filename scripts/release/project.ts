import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT: string = join(import.meta.dirname, '../..');

/** By Node's name for each. `elf` is the machine in a binary's header. */
export const ARCHITECTURES = { x64: { debian: 'amd64', elf: 62 }, arm64: { debian: 'arm64', elf: 183 } } as const;
export type Architecture = keyof typeof ARCHITECTURES;

export type Manifest = {
  name: string;
  version: string;
  license?: string;
  files: string[];
  devDependencies: Record<string, string>;
};

export function manifestIn(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
}

/** Returns what the program printed. Its complaints go to the terminal, and a failure throws. */
export function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 2], maxBuffer: 2 ** 26 });
}
