import { z } from 'zod';
import { untilAborted } from '../core/abort.ts';
import { type Clock, isoTime } from '../core/clock.ts';
import { Failure, InvalidInput, messageOf, NotFound } from '../core/errors.ts';
import { excerpt, parseExactly, tryParse } from '../core/parse.ts';
import { suggestion } from '../core/suggest.ts';
import { type Discovery, type Tool, type ToolContext, toolName } from './tool.ts';

const AUDITED_CHARACTERS = 300;

/** `calls` and `failures` count from the start of the process. */
export type ToolSummary = { name: string; description: string; calls: number; failures: number };

/** `input` and `output` are JSON Schemas. */
export type ToolDescription = ToolSummary & Record<'input' | 'output', Record<string, unknown>>;

/** One call, as it is audited. */
export type ToolCall = {
  time: string;
  tool: string;
  caller: string;
  input: string;
  duration_ms: number;
  error: string | null;
};

type Slot = { tool: Tool; calls: number; failures: number; discovery?: Discovery };

export class ToolRegistry {
  readonly #slots = new Map<string, Slot>();
  readonly #clock: Clock;
  readonly #audit: ((call: ToolCall) => void) | undefined;

  constructor(tools: readonly Tool[], clock: Clock, audit?: (call: ToolCall) => void) {
    this.#clock = clock;
    this.#audit = audit;
    for (const tool of tools) this.register(tool);
  }

  register(tool: Tool): void {
    parseExactly(toolName, tool.name, `cannot register "${tool.name}": `);
    if (this.contains(tool.name)) throw new InvalidInput(`there is already a tool named "${tool.name}"`);
    this.#slots.set(tool.name, { tool, calls: 0, failures: 0 });
  }

  remove(name: string): void {
    this.#slots.delete(name);
  }

  /** Brings up to date what `list` and `describe` say of other programs' tools. With no names, of all. */
  async discover(names: Iterable<string> = this.#slots.keys()): Promise<void> {
    const slots = [...names].flatMap((name) => this.#slots.get(name) ?? []);
    await Promise.all(slots.map(async (slot) => Object.assign(slot, { discovery: await slot.tool.discover?.() })));
  }

  /** A registry of other tools, whose calls go to the same audit. */
  apart(tools: readonly Tool[]): ToolRegistry {
    return new ToolRegistry(tools, this.#clock, this.#audit);
  }

  contains(name: string): boolean {
    return this.#slots.has(name);
  }

  list(): ToolSummary[] {
    return [...this.#slots.values()].map(summary);
  }

  describe(name: string): ToolDescription {
    const slot = this.#slot(name);
    return {
      ...summary(slot),
      input: slot.discovery?.input ?? z.toJSONSchema(slot.tool.input, { io: 'input', unrepresentable: 'any' }),
      output: z.toJSONSchema(slot.tool.output, { unrepresentable: 'any' }),
    };
  }

  /** It settles as soon as the context's signal aborts. */
  async call(name: string, input: unknown, caller: string, context: ToolContext): Promise<unknown> {
    const slot = this.#slot(name);
    const { tool } = slot;
    const start = this.#clock.now();
    let error: string | null = null;
    slot.calls++;
    try {
      const checked = parseExactly(tool.input, input, `${name} cannot take this input: `);
      const output = tryParse(tool.output, await untilAborted(context.signal, () => tool.run(checked, context)));
      if ('data' in output) return output.data;
      throw new Failure(`${name} gave a result that breaks its own schema: ${output.fault}`);
    } catch (cause) {
      slot.failures++;
      error = excerpt(messageOf(cause), AUDITED_CHARACTERS);
      throw cause;
    } finally {
      this.#audit?.({
        time: isoTime(start.wall),
        tool: name,
        caller,
        input: excerpt(input, AUDITED_CHARACTERS),
        duration_ms: Math.round(this.#clock.now().mono - start.mono),
        error,
      });
    }
  }

  #slot(name: string): Slot {
    const slot = this.#slots.get(name);
    if (!slot) throw new NotFound(`unknown tool "${excerpt(name, 80)}"; ${suggestion(name, this.#slots.keys())}`);
    return slot;
  }
}

function summary({ tool, discovery, calls, failures }: Slot): ToolSummary {
  return { name: tool.name, description: (discovery ?? tool).description, calls, failures };
}
