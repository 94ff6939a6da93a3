import { isoTime } from '../../core/clock.ts';
import type { Decision, RunFacts } from '../../core/decision.ts';
import { formatDuration } from '../../core/duration.ts';
import type { AgentLogLine, RunEvent } from '../../core/events.ts';
import { LOG_LEVELS, type Log, type LogLevel } from '../../core/log.ts';
import { excerpt } from '../../core/parse.ts';
import type { AgentEntry } from './agent.ts';
import type { RunnerParts } from './parts.ts';

const MAX_LINE_CHARACTERS = 1000;
const RECENT_LINES_KEPT = 200;

export const isAtLeast = (level: LogLevel, least: LogLevel): boolean =>
  LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(least);

/** One agent's log. Lines from `info` up reach the disk; the last few of every level are kept in memory. */
export class AgentLog {
  /** Its lines go to the daemon's log too. */
  readonly log: Log;
  readonly #who: Pick<AgentEntry, 'id' | 'writer'>;
  readonly #parts: RunnerParts;
  readonly #recent: AgentLogLine[] = [];
  #lastDecision = '';
  #lastVerdict = '';

  constructor({ id, writer }: AgentEntry, parts: RunnerParts) {
    this.#who = { id, writer };
    this.#parts = parts;
    const at = (level: LogLevel) => (message: string, fields?: object) => {
      parts.log[level](`${writer}: ${this.#add(level, message)}`, fields);
    };
    this.log = { trace: at('trace'), debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
  }

  async read(least: LogLevel, limit: number): Promise<AgentLogLine[]> {
    const { journal } = this.#parts.shared;
    const lines = isAtLeast(least, 'info') ? await journal.read<AgentLogLine>(this.#who.writer) : this.#recent;
    return lines.filter(({ level }) => isAtLeast(level, least)).slice(-limit);
  }

  /** The daemon's log has its own line for a verdict. */
  event(event: RunEvent): void {
    const isNews = event.type === 'verdict' && event.content !== this.#lastVerdict;
    if (isNews) this.#lastVerdict = event.content;
    this.#add(isNews ? 'info' : 'debug', `${event.type}: ${event.content}`, event.time);
    this.#parts.events.emit('run', event);
  }

  decision(decision: Decision, facts: RunFacts): void {
    const { choice, by, model_problem, latency_ms = 0, reason, candidates } = decision;
    const how =
      by === 'model'
        ? `picked by the model in ${formatDuration(latency_ms)}`
        : `the best-scored candidate${model_problem ? `, used without the model: ${model_problem}` : ''}`;
    const gist = `${choice} ${by} ${model_problem}`;
    const level = gist === this.#lastDecision ? 'debug' : model_problem ? 'warn' : 'info';
    this.#lastDecision = gist;
    const hadChoice = candidates.length > 1;
    const message = this.#add(level, `chose "${choice}"${hadChoice ? ` (${how})` : ''}: ${reason}`, decision.time);
    this.#parts.log[level](`${this.#who.writer} ${message}`, { decision });
    this.#parts.events.emit('decision', decision, facts);
  }

  #add(level: LogLevel, text: string, time = isoTime(this.#parts.clock.now().wall)): string {
    const line = { time, level, agent_id: this.#who.id, message: excerpt(text, MAX_LINE_CHARACTERS) };
    if (this.#recent.push(line) > RECENT_LINES_KEPT) this.#recent.shift();
    if (isAtLeast(level, 'info')) this.#parts.shared.journal.add(this.#who.writer, line);
    this.#parts.events.emit('agent_log', line);
    return line.message;
  }
}
