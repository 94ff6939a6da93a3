import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { InvalidInput, messageOf } from '../core/errors.ts';
import { suggestion } from '../core/suggest.ts';
import { listSome } from '../core/text.ts';
import type { Result, Run } from './result.ts';

const RUN_FILE = 'run.json';
const BOUND = { runs: 50, bytes: 2e9 };

/** The runs that are kept in one data folder. */
export class Runs {
  /** Never the data folder itself, which may be a real site's: simulated history must not get into that. */
  readonly root: string;
  readonly #isBounded: boolean;

  /** Only in the user's default folder are old runs ever deleted. */
  constructor(dataDir?: string) {
    const stateHome = process.env.XDG_STATE_HOME || join(homedir(), '.local/state');
    this.root = resolve(dataDir ?? join(stateHome, 'gridwarden'), 'simulations');
    this.#isBounded = dataDir === undefined;
  }

  folder(runId: string): string {
    return join(this.root, runId);
  }

  /** A reader sees the old state or the new, and never part of one. */
  async save(run: Run): Promise<void> {
    const file = join(this.folder(run.run_id), RUN_FILE);
    try {
      await mkdir(this.folder(run.run_id), { recursive: true });
      await writeFile(`${file}.new`, `${JSON.stringify(run, null, 2)}\n`);
      await rename(`${file}.new`, file);
    } catch (error) {
      throw new InvalidInput(`cannot keep the run in ${this.root}; name a --data-dir. ${messageOf(error)}`);
    }
  }

  /** Oldest first. A folder that holds no run is passed over. */
  async list(): Promise<Run[]> {
    const names = await readdir(this.root).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return [];
      throw new InvalidInput(`cannot read ${this.root}: ${error.message}`);
    });
    const runs: Run[] = [];
    for (const name of names) {
      const run = await readFile(join(this.folder(name), RUN_FILE), 'utf8')
        .then((text): Run | null => JSON.parse(text))
        .catch(() => null);
      if (run?.run_id !== name || typeof run.started_at !== 'string') continue;
      const isDead = run.status === 'running' && !isAlive(run.pid);
      runs.push(isDead ? { ...run, status: 'stopped', error: 'its process ended before it did' } : run);
    }
    return runs.sort((a, b) => a.started_at.localeCompare(b.started_at));
  }

  /** The last completed runs, oldest first. */
  async latest(count: number): Promise<Result[]> {
    return (await this.list()).filter((run) => run.status === 'completed').slice(-count);
  }

  /** The completed run with this id, or with the only id that starts so. */
  async result(typed: string): Promise<Result> {
    const runs = await this.list();
    const ids = (some: Run[]): string[] => some.map(({ run_id }) => run_id);
    const matches = runs.filter(({ run_id }) => run_id.startsWith(typed.trim().toLowerCase()));
    const [run] = matches;
    if (!run) throw new InvalidInput(`no run "${typed}" in ${this.root}; ${suggestion(typed, ids(runs))}`);
    if (matches.length > 1) throw new InvalidInput(`"${typed}" may be ${listSome(ids(matches))}; give more of the id`);
    if (run.status === 'completed') return run;
    throw new InvalidInput(
      `${run.run_id} has no results: it ${run.status === 'running' ? 'is still running' : run.status}`,
    );
  }

  /** Deletes the oldest finished runs that are over the bound, and never the newest. */
  async prune(bound = BOUND): Promise<void> {
    if (!this.#isBounded) return;
    const finished = (await this.list()).filter(({ status }) => status !== 'running').reverse();
    let bytes = 0;
    for (const [index, { run_id }] of finished.entries()) {
      const folder = this.folder(run_id);
      for (const file of await readdir(folder, { recursive: true })) bytes += (await stat(join(folder, file))).size;
      if (index > 0 && (index >= bound.runs || bytes > bound.bytes)) await rm(folder, { recursive: true, force: true });
    }
  }
}

function isAlive(pid: number | undefined): boolean {
  try {
    return pid !== undefined && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
