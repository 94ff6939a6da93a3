import { MINUTE } from '../core/duration.ts';
import type { Log } from '../core/log.ts';
import { type InstanceHealth, Pool, type PoolSettings } from '../core/pool.ts';
import { type OpenModel, openModel } from './client.ts';
import { openRemote } from './remote.ts';

/** An instance restarts its own process, with waits of up to five minutes. Replacing it sooner would undo those. */
const GRACE_MS = 10 * MINUTE;
const ONE_FOR_GOOD = { min: 0, max: 1, idleTimeoutMs: Infinity, heartbeatMs: MINUTE };

/** An entry under `models` in the site file. */
export type Alias = { timeout: number; threads?: number; temperature?: number; top_p?: number; pool?: PoolSettings } & (
  | { file: string; url?: undefined }
  | { url: string; model: string; key?: string; file?: undefined }
);

export type PooledModel = OpenModel & { health(): InstanceHealth[] };

const time = {
  now: () => ({ wall: Date.now(), mono: performance.now() }),
  after(ms: number, act: () => void): () => void {
    const timer = setTimeout(act, ms).unref();
    return () => clearTimeout(timer);
  },
};

/** One alias: a pool of model processes, or of connections to a server. */
export function openAlias(alias: Alias, log: Log, promptFolder?: string): PooledModel {
  const { timeout: timeoutMs, temperature = 0, top_p: topP = 1, pool: sizes = ONE_FOR_GOOD } = alias;
  function create(): OpenModel {
    const model =
      alias.url === undefined
        ? openModel({ file: alias.file, threads: alias.threads, timeoutMs, promptFolder }, log)
        : openRemote({ url: alias.url, model: alias.model, key: alias.key, timeoutMs }, log);
    model.warm();
    return model;
  }
  const pool = new Pool(create, { ...sizes, graceMs: GRACE_MS }, time);
  pool.start();
  return {
    async answer(turn, options) {
      // Only an answer shows that a slow model is back, and one that is down refuses at once.
      const loan = pool.take({ orUnhealthy: true });
      if (!loan) return { answered: false, why: 'the model is closed' };
      return loan.instance.answer({ sampling: { temperature, topP }, ...turn }, options).finally(loan.release);
    },
    warm: () => pool.start(Math.max(1, sizes.min)),
    problem: () => pool.health().find(({ problem }) => problem !== null)?.problem ?? undefined,
    health: () => pool.health(),
    close: () => pool.close(),
  };
}
