import { Failure } from '../../core/errors.ts';
import { type InstanceHealth, Pool, type Poolable, type PoolSettings } from '../../core/pool.ts';
import type { Caller } from '../../core/proposal.ts';
import type { RunReport, RunRequest } from './agent.ts';
import type { HostTime } from './parts.ts';

type Runner = {
  problem: string | undefined;
  trigger(caller: Caller, request: RunRequest): Promise<RunReport>;
  retire(): Promise<void>;
};
type Instance = Poolable & { runner: Runner };

/** One whose last run failed is unhealthy. */
function instanceOf(runner: Runner): Instance {
  return { runner, problem: () => runner.problem, close: () => runner.retire() };
}

/** Instances of one agent, so that it can serve several requests at once. Each serves one. */
export class Instances {
  readonly #id: string;
  readonly #max: number;
  readonly #pool: Pool<Instance>;

  constructor(id: string, create: () => Runner, settings: PoolSettings, host: HostTime) {
    this.#id = id;
    this.#max = settings.max;
    this.#pool = new Pool(() => instanceOf(create()), settings, host);
    this.#pool.start();
  }

  async trigger(caller: Caller, request: RunRequest): Promise<RunReport> {
    const taken = this.health().filter(({ in_use, status }) => in_use > 0 || status === 'unhealthy');
    const loan = taken.length < this.#max ? this.#pool.take() : undefined;
    if (loan) return loan.instance.runner.trigger(caller, request).finally(loan.release);
    const busy = taken.filter(({ in_use }) => in_use > 0).length;
    const counts = `${busy} busy, ${taken.length - busy} unhealthy`;
    throw new Failure(`${this.#id} has no free instance (${counts}); try again in a moment`);
  }

  health(): InstanceHealth[] {
    return this.#pool.health();
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
