import type { z } from 'zod';
import type { hostSchema, reactSchema, routerSchema } from '../agents/model/config.ts';
import type { Reply } from '../agents/model/errand.ts';
import type { Need } from '../agents/runtime/team.ts';
import type { Memory, NewMemory, Recall } from '../core/agent-store.ts';
import type { LogLevel } from '../core/log.ts';
import type { Message } from '../core/model.ts';
import type { Value } from '../core/point.ts';
import type { Finding } from '../core/proposal.ts';

export type Readings = {
  /** The point's value, or undefined where it is stale or bad. It throws for a point that is not granted. */
  read(point: string): Value | undefined;
  /** As `read`, and it throws where the value is no number. */
  readNumber(point: string): number | undefined;
};

type ToolContext = Readings & { signal: AbortSignal };

/** A tool only reads or computes. Its input and its output are checked at each call. */
export type Tool<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> = {
  name: string;
  description: string;
  input: Input;
  output: Output;
  run(input: z.output<Input>, context: ToolContext): z.input<Output> | Promise<z.input<Output>>;
};

export type HookContext = {
  /** Its lines go to the daemon's log and to `gridwarden agent logs`. */
  log: Record<LogLevel, (message: string) => void>;
  /** Aborts at the deadline, and when the agent is paused or stopped. */
  signal: AbortSignal;
};

export type AgentContext<State = object, Input = unknown> = HookContext &
  Readings & {
    /** When the run began, by the site's clock. The readings are of that moment. */
    now: Date;
    /** What a run by hand was given. */
    input: Input;
    /** Change it in place. It is saved, as JSON, where the run succeeds. */
    state: State;
    /**
     * Asks for values, which are judged together and sent once the run has succeeded. It gives what the envelope
     * would refuse them for now. `for` is how long to hold them, such as `30m`.
     */
    propose(values: Record<string, Value>, reason: string, options?: { for?: string }): Promise<Finding[]>;
    call<In extends z.ZodType, Out extends z.ZodType>(tool: Tool<In, Out>, input: z.input<In>): Promise<z.output<Out>>;
    call(tool: string, input?: unknown): Promise<unknown>;
    emit(
      type: 'step_count' | 'model_output_thinking' | 'parse' | 'execution_logs' | 'error',
      content: string,
      data?: unknown,
    ): void;
    remember(memory: NewMemory): Promise<void>;
    recall(query?: Recall): Promise<Memory[]>;
    /** Once the run has succeeded, its state is also kept under this name. */
    checkpoint(name: string): void;
    /** Makes this run the last. */
    complete(): void;
  };

/** With none of `every`, `on_change` and `trigger`, it runs only by hand. */
export type Agent<State extends object = object, Input extends z.ZodType = z.ZodType, Result = unknown> = {
  /** It writes as `api:<id>`. */
  id: string;
  description?: string;
  version?: string;
  capabilities?: string[];
  tags?: string[];
  /** A duration, such as `30s`. */
  every?: string;
  on_change?: string[];
  trigger?: 'once' | 'manual';
  deadline?: string;
  /** Points, devices or globs. */
  reads?: string[];
  /** The points that it means to write. It is refused at the start where the site's limits allow it none of them. */
  writes?: string[];
  /** Its own, or the names of the daemon's. */
  tools?: (Tool | string)[];
  /** Its state before the first run. A key added later starts from here too. */
  state?: State;
  input?: Input;
  run(context: AgentContext<State, z.output<Input>>): Result | Promise<Result>;
  init?(context: HookContext): unknown;
  pause?(context: HookContext): unknown;
  resume?(context: HookContext): unknown;
  stop?(context: HookContext): unknown;
};

/** Its loop runs in the daemon, which has the models. Its own tools and its hooks run in this program. */
export type ModelAgentDefinition = Omit<Agent, 'run' | 'state' | 'input' | 'writes'> & {
  /** Gives the messages that the model is to see in this step, or changes them in place. */
  beforeCall?(
    messages: Message[],
    call: { step: number; signal: AbortSignal },
  ): Message[] | undefined | Promise<Message[] | undefined>;
} & (
    | { type: 'react'; config?: z.input<typeof reactSchema> }
    | { type: 'host'; config: z.input<typeof hostSchema> }
    | { type: 'router'; config: z.input<typeof routerSchema> }
  );

type Request = string | (Need & { text: string; conversation?: string });

export type ModelAgent = ModelAgentDefinition & Agent<object, z.ZodType<Request, Request>, Reply & { steps: number }>;

export function defineModelAgent(agent: ModelAgentDefinition): ModelAgent {
  const { id } = agent;
  if (!agent.type) throw new TypeError(`agent ${id} needs a "type": react, host or router`);
  function run(): never {
    throw new TypeError(`agent ${id} runs only in a daemon, and not in a mock`);
  }
  return { ...agent, run };
}

export function defineTool<Input extends z.ZodType, Output extends z.ZodType>(
  tool: Tool<Input, Output>,
): Tool<Input, Output> {
  const isWhole = typeof tool.run === 'function' && [tool.input, tool.output].every((schema) => schema?.safeParse);
  if (!isWhole)
    throw new TypeError(`tool ${tool.name} needs the zod schemas "input" and "output", and a function "run"`);
  return tool;
}

export function defineAgent<State extends object, Input extends z.ZodType, Result>(
  agent: Agent<State, Input, Result>,
): Agent<State, Input, Result> {
  if (typeof agent.run !== 'function') throw new TypeError(`agent ${agent.id} needs a function "run"`);
  if (agent.state !== undefined && Object.getPrototypeOf(agent.state ?? 0) !== Object.prototype)
    throw new TypeError(`the "state" of agent ${agent.id} must be a plain object, such as { count: 0 }`);
  return agent;
}
