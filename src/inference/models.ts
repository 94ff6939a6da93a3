import { isDeepStrictEqual } from 'node:util';
import type { Log } from '../core/log.ts';
import type { InstanceHealth } from '../core/pool.ts';
import { type Alias, openAlias, type PooledModel } from './pooled.ts';

type Entry = PooledModel & { timeoutMs: number; settings: Alias };

export type AliasView = { name: string; source: string; instances: InstanceHealth[] };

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
  async adopt(models: Record<string, Alias>): Promise<void> {
    for (const [name, model] of this.#open) {
      if (isDeepStrictEqual(model.settings, models[name])) continue;
      this.#open.delete(name);
      await model.close();
    }
    for (const [name, settings] of Object.entries(models)) {
      if (this.#open.has(name)) continue;
      const model = openAlias(settings, this.#log, this.#promptFolder);
      this.#open.set(name, { ...model, timeoutMs: settings.timeout, settings });
    }
  }

  get(name: string | undefined): Entry | undefined {
    return name === undefined ? undefined : this.#open.get(name);
  }

  views(): AliasView[] {
    return [...this.#open].map(([name, { settings, health }]) => ({
      name,
      source: settings.url === undefined ? settings.file : `${settings.model} at ${settings.url}`,
      instances: health(),
    }));
  }

  problems(): string[] {
    return [...this.#open].flatMap(([name, model]) => (model.problem() ? `model ${name}: ${model.problem()}` : []));
  }
}
