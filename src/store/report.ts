import type { Log } from '../core/log.ts';
import { listSome } from '../core/text.ts';
import type { Condition, News } from './keeper.ts';

const NOUNS = { samples: 'raw history', rollups: 'roll-ups', records: 'audit records' };
const MAY_BE_LOST = 'owed fallbacks may have been lost, so check the plant';

/** How the store is doing, for the log, /health and /metrics. */
export class Report {
  /** Why writes fail. */
  problem: string | undefined;
  readonly lost = { readings: 0, records: 0 };
  readonly pruned = { samples: 0, rollups: 0, records: 0 };
  readonly #log: Log;
  readonly #said = new Set<string>();
  #condition: Condition = { aside: [] };

  constructor(log: Log) {
    this.#log = log;
  }

  setProblem(problem: string | undefined): void {
    if (problem && !this.problem)
      this.#log.error(`store: cannot write (${problem}); requests are refused until it can`);
    if (!problem && this.problem) this.#log.info('store: writing again');
    this.problem = problem;
  }

  setCondition(condition: Condition): void {
    this.#condition = condition;
    this.setProblem(condition.fault);
    if (condition.damage) this.#once('error', unmoved(condition.damage));
  }

  hear(news: News): void {
    if (news.type === 'set_aside') {
      this.#condition.aside = [...this.#condition.aside, news.folder];
      this.#log.error(
        `store: the database was corrupt (${news.cause}), and is set aside in ${news.folder} with its history and audit trail; ${MAY_BE_LOST}`,
      );
    } else if (news.type === 'lost') {
      this.lost.readings += news.readings;
      this.lost.records += news.records;
      const what = news.records > 0 ? NOUNS.records : 'readings';
      this.#once('warn', `store: no more ${what} can wait for the disk, so some are dropped; /metrics counts them`);
    } else if (news.type === 'pruned') {
      this.pruned[news.what] += news.count;
      const key = news.why === 'size' ? 'max_size_mb' : news.what === 'samples' ? 'keep_raw' : 'keep_rollups';
      const text = `store: dropping the oldest ${NOUNS[news.what]}, to keep to history.${key}; /metrics counts them`;
      this.#once(news.why === 'size' ? 'warn' : 'info', text);
    } else {
      this.#once('error', `store: cannot compact or prune history: ${news.cause}`);
    }
  }

  /** What needs a person, though the daemon can still control. */
  troubles(): string[] {
    const { damage, aside } = this.#condition;
    const moved = `store: a corrupt database was set aside in ${listSome(aside)}; ${MAY_BE_LOST}, then move that folder elsewhere`;
    return [...(damage ? [unmoved(damage)] : []), ...(aside.length > 0 ? [moved] : [])];
  }

  totals(): { name: string; help: string; read(): number }[] {
    const { lost, pruned } = this;
    return [
      { name: 'history_dropped', help: 'Readings that could not be stored.', read: () => lost.readings },
      { name: 'audit_dropped', help: 'Audit records that could not be stored.', read: () => lost.records },
      {
        name: 'history_pruned',
        help: 'Raw samples removed for their age or the size cap.',
        read: () => pruned.samples,
      },
      { name: 'rollups_pruned', help: 'Roll-ups removed for their age or the size cap.', read: () => pruned.rollups },
      { name: 'audit_pruned', help: 'Audit records removed for the size cap.', read: () => pruned.records },
    ];
  }

  #once(level: 'error' | 'warn' | 'info', text: string): void {
    if (!this.#said.has(text)) this.#log[level](text);
    this.#said.add(text);
  }
}

function unmoved(damage: string): string {
  return `store: the database is corrupt (${damage}), and is set aside once the disk can be written; ${MAY_BE_LOST}`;
}
