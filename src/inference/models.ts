import { isDeepStrictEqual } from 'node:util';
import type { Log } from '../core/log.ts';
import { type OpenModel, openModel } from './client.ts';

type Settings = { file: string; timeout: number; threads?: number };
type Entry = OpenModel & { timeoutMs: number; settings: Settings };

/** A site's models, by name. */
export class Models {
  readonly #open = new Map<string, Entry>();
  readonly #log: Log;
  readonly #promptFolder: string | undefined;

  constructor(log: Log, promptFolder?: string) {
    this.#promptFolder = promptFolder;
    this.#log = log;
  }

  /** A model whose settings are the same stays loaded. */
  async adopt(models: Record<string, Settings>): Promise<void> {
    for (const [name, model] of this.#open) {
      if (isDeepStrictEqual(model.settings, models[name])) continue;
      this.#open.delete(name);
      await model.close();
    }
    for (const [name, settings] of Object.entries(models)) {
      if (this.#open.has(name)) continue;
      const { file, timeout: timeoutMs, threads } = settings;
      const model = openModel({ file, timeoutMs, threads, promptFolder: this.#promptFolder }, this.#log);
      this.#open.set(name, { ...model, timeoutMs, settings });
    }
  }

  get(name: string | undefined): Entry | undefined {
    return name === undefined ? undefined : this.#open.get(name);
  }

  problems(): string[] {
    return [...this.#open].flatMap(([name, model]) => (model.problem() ? `model ${name}: ${model.problem()}` : []));
  }
}
