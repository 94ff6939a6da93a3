// What a run may reach besides its points: the tools and the agents that its entry grants.
import { Failure, messageOf, NotFound } from '../../core/errors.ts';
import type { RunEvent } from '../../core/events.ts';
import { excerpt } from '../../core/parse.ts';
import { suggestion } from '../../core/suggest.ts';
import type { ToolRegistry } from '../../tools/registry.ts';
import { narrowed } from '../../tools/site-view.ts';
import type { AgentCard, AgentEntry, RunContext } from './agent.ts';
import { MESSAGES } from './messages.ts';
import type { Shared } from './parts.ts';

const SHOWN_CHARACTERS = 1000;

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
  before: string[],
  hear: (event: RunEvent) => void,
): Context['team'] {
  const above = [...before, writer];
  // One that was made through the API must not borrow the rights of one in the site file.
  const members = (): ReturnType<Shared['others']> =>
    shared
      .others()
      .filter(({ entry }) => writer.startsWith('agent:') || entry.writer.startsWith('api:'))
      .filter(({ entry }) => !above.includes(entry.writer))
      .filter(({ entry }) => agent.members?.some((member) => member === '*' || member === entry.id));
  return {
    list: () => members().map(({ entry }) => cardOf(entry)),
    async run(member, request) {
      signal.throwIfAborted();
      const found = members().find(({ entry }) => entry.id === member);
      const ids = members().map(({ entry }) => entry.id);
      if (!found) throw new NotFound(`"${member}" is not an agent that ${id} may run; ${suggestion(member, ids)}`);
      return found.trigger(writer, {
        ...request,
        above,
        signal: AbortSignal.any([signal, request.signal ?? signal]),
        onEvent(event) {
          request.onEvent?.(event);
          hear(event);
        },
      });
    },
  };
}

export function cardOf({ id, type, description, capabilities, tags }: AgentCard): AgentCard {
  return { id, type, description, capabilities, tags };
}
