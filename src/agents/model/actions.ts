// What a ReAct agent's model may do besides answering: call a tool, ask a member, or propose a change.
import { Failure, messageOf } from '../../core/errors.ts';
import { excerpt } from '../../core/parse.ts';
import type { Write } from '../../core/proposal.ts';
import { MESSAGES } from '../runtime/messages.ts';
import type { ReactConfig } from './config.ts';
import type { Errand } from './errand.ts';
import { oneValueOf, ruleOf, schemaSchema, signatureOf } from './grammar.ts';
import { handOver, type RunSummary } from './hand-over.ts';
import { NAME_RULES } from './names.ts';
import type { Orders } from './orders.ts';

const CHANGE = 'propose_change';
const REMOTE_CHARACTERS = 300;

export type Action = {
  name: string;
  /** For the prompt. */
  line: string;
  /** The grammar of its input. With none, it is not on offer in this step. */
  rule(): string | undefined;
  /** Nothing else is on offer while this holds. */
  isOwed?(): boolean;
  run(input: unknown): Promise<unknown>;
};

/** What an MCP server says of its own tool is outside text, and stays out of the instructions. */
export function toolActions({ context: { tools } }: Errand): Action[] {
  return tools.list().map(({ name, description, input }) => {
    const isRemote = name.includes('__');
    const schema = schemaSchema.parse(input);
    const rule = ruleOf(schema, isRemote ? new Map() : NAME_RULES);
    const line = isRemote
      ? excerpt(signatureOf(schema, false), REMOTE_CHARACTERS).replaceAll('<', '')
      : `${signatureOf(schema, true)}: ${description}`;
    return { name, line: `${name} ${line}`, rule: () => rule, run: (given) => tools.call(name, given) };
  });
}

/** Each run is added to `runs`. One step is kept back, for the manager's own answer. */
export function memberActions(errand: Errand, config: ReactConfig, runs: RunSummary[]): Action[] {
  return errand.context.team.list().map(({ id, description }) => ({
    name: id,
    line: `${id} {}: Passes the request to this agent. ${description}`,
    rule: () => '"{}"',
    async run() {
      const summary = await handOver(errand, config, id, config.return_directly.includes(id) ? 0 : 1);
      runs.push(summary);
      if (summary.status === 'failed') throw new Failure(summary.answer);
      return [summary.answer, ...summary.changes].join(' ');
    },
  }));
}

/** What the model picks is added to `chosen`, refused or not, since the changes of one request stand or fall together. */
export function changeAction({ context }: Errand, { writes, holdMs, isConditional }: Orders, chosen: Write[]): Action {
  const { emit, objections, language } = context;
  const say = MESSAGES[language];
  const open = (): Write[] => writes.filter((write) => !chosen.includes(write));
  function choose(input: unknown): string {
    const { point, value } = (input ?? {}) as Partial<Write>;
    const write = writes.find((ordered) => ordered.point === point && ordered.value === value);
    if (!write) throw new Failure('the request does not spell out this change');
    if (!chosen.includes(write)) chosen.push(write);
    const findings = objections(chosen, holdMs);
    if (findings.length > 0) throw new Failure(findings.map(({ message }) => message).join('; '));
    return `proposed ${write.point} = ${write.value}`;
  }
  return {
    name: CHANGE,
    line: `${CHANGE} {"point":string,"value":number|boolean}: Sets a point to the value that the request orders.`,
    rule: () => (open().length > 0 ? oneValueOf(open()) : undefined),
    // Left to choose, a small model reads the point and says that it has set it.
    isOwed: () => !isConditional && open().length > 0,
    async run(input) {
      emit('parse', say.calling(CHANGE, JSON.stringify(input)), { tool: CHANGE, input });
      try {
        const output = choose(input);
        emit('execution_logs', say.gave(CHANGE, output), { tool: CHANGE, output });
        return output;
      } catch (error) {
        emit('execution_logs', say.toolFailed(CHANGE, messageOf(error)), { tool: CHANGE, error: messageOf(error) });
        throw error;
      }
    },
  };
}
