// What a run may reach besides its points: the tools and the agents that its entry grants.
import { Failure, messageOf, NotFound } from '../../core/errors.ts';
import type { RunEvent } from '../../core/events.ts';
import { excerpt } from '../../core/parse.ts';
import type { AuditRecord, Caller, Submission } from '../../core/proposal.ts';
import { suggestion } from '../../core/suggest.ts';
import type { ToolRegistry } from '../../tools/registry.ts';
import { narrowed } from '../../tools/site-view.ts';
import type { AgentCard, AgentEntry, RunContext } from './agent.ts';
import { MESSAGES } from './messages.ts';
import type { Plant, Shared } from './parts.ts';

const SHOWN_CHARACTERS = 1000;
/** From the most that a writer can get to the least. */
const VERDICTS: AuditRecord['verdict'][] = ['accepted', 'clamped', 'pending', 'rejected'];

type Context = RunContext<unknown>;

export function grantedTools(
  entry: AgentEntry,
  shared: Shared,
  signal: AbortSignal,
  emit: Context['emit'],
): Context['tools'] {
  const { ownTools = [] } = entry.agent;
  const names = [...entry.tools, ...ownTools.map(({ name }) => name)];
  const registry = (name: string): ToolRegistry =>
    entry.tools.includes(name) ? shared.tools : shared.tools.apart(ownTools);
  return {
    list: () => names.filter((name) => registry(name).contains(name)).map((name) => registry(name).describe(name)),
    async call(tool, input = {}) {
      const say = MESSAGES[shared.language];
      signal.throwIfAborted();
      emit('parse', say.calling(tool, excerpt(input, SHOWN_CHARACTERS)), { tool, input });
      try {
        if (!names.includes(tool)) {
          throw new Failure(`"${tool}" is not among the tools granted to this agent; ${suggestion(tool, names)}`);
        }
        const site = shared.site && narrowed(shared.site, new Set(entry.readable));
        const context = { site, services: shared.services, data: {}, signal };
        const output = await registry(tool).call(tool, input, entry.writer, context);
        emit('execution_logs', say.gave(tool, excerpt(output, SHOWN_CHARACTERS)), { tool, output });
        return output;
      } catch (error) {
        emit('execution_logs', say.toolFailed(tool, messageOf(error)), { tool, error: messageOf(error) });
        throw error;
      }
    },
  };
}

/** `hear` gets the events of its members' runs. */
export function grantedTeam(
  { id, writer, agent }: AgentEntry,
  shared: Shared,
  signal: AbortSignal,
  before: Caller[],
  hear: (event: RunEvent) => void,
): Context['team'] {
  const above = [...before, { writer }];
  // One that was made through the API must not borrow the rights of one in the site file.
  const members = (): ReturnType<Shared['others']> =>
    shared
      .others()
      .filter(({ entry }) => writer.startsWith('agent:') || entry.writer.startsWith('api:'))
      .filter(({ entry }) => !above.some((one) => one.writer === entry.writer))
      .filter(({ entry }) => agent.members?.some((member) => member === '*' || member === entry.id));
  return {
    list: () => members().map(({ entry }) => cardOf(entry)),
    async run(member, request) {
      signal.throwIfAborted();
      const found = members().find(({ entry }) => entry.id === member);
      const ids = members().map(({ entry }) => entry.id);
      if (!found) throw new NotFound(`"${member}" is not an agent that ${id} may run; ${suggestion(member, ids)}`);
      return found.trigger(
        { writer },
        {
          ...request,
          above,
          signal: AbortSignal.any([signal, request.signal ?? signal]),
          onEvent(event) {
            request.onEvent?.(event);
            hear(event);
          },
        },
      );
    },
  };
}

/**
 * Asking an agent widens nobody's rights. Where the envelope would give less to one of those `above` a run, the proposal
 * goes in as theirs, and is refused, clamped or held for approval as such.
 */
export function bounded(own: Submission, above: Caller[] | undefined, plant: Plant): Submission {
  if (!above?.length) return own;
  const judged = [own, ...above.toReversed().map((caller) => ({ ...own, ...caller }))].map((submission) => ({
    submission,
    rank: VERDICTS.indexOf(plant.dryRun(submission).verdict),
  }));
  // Of several that are refused the outermost counts, in case the refusal lifts before the proposal is judged.
  const refused = VERDICTS.indexOf('rejected');
  return judged.reduce((least, next) => (next.rank > least.rank || next.rank === refused ? next : least)).submission;
}

export function cardOf({ id, type, description, capabilities, tags }: AgentCard): AgentCard {
  return { id, type, description, capabilities, tags };
}
