import { z } from 'zod';
import type { Services } from '../agents/runtime/services.ts';
import { Failure } from '../core/errors.ts';
import type { SiteView } from './site-view.ts';

export const toolName = z
  .string()
  .regex(/^[a-z][\w-]{0,63}$/i, 'a tool\'s name is a letter and up to 63 letters, digits, "_" and "-"');

/** A file that a flag of `tool call` named. */
export type DataFile = { name: string; bytes: Uint8Array };

export type ToolContext = {
  /** Undefined where no daemon runs. It shows an agent only the points granted to it. */
  site: SiteView | undefined;
  /** Undefined where no daemon runs. */
  services: Services | undefined;
  data: { network?: DataFile; series?: DataFile & { column?: string } };
  signal: AbortSignal;
};

/** What another program says of its tool. `input` is a JSON Schema, which that program checks. */
export type Discovery = { description: string; input?: Record<string, unknown> };

/** A tool only reads or computes. It throws a `Failure` for what its caller can mend. */
export type Tool<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> = {
  name: string;
  /** One or two sentences, for people and for models. */
  description: string;
  /** It never holds a path. */
  input: Input;
  output: Output;
  /** For a tool of another program. It never rejects. */
  discover?(): Promise<Discovery>;
  run(input: z.output<Input>, context: ToolContext): z.input<Output> | Promise<z.input<Output>>;
};

/** Gives `run` the types of the schemas. */
export function defineTool<Input extends z.ZodType, Output extends z.ZodType>(
  tool: Tool<Input, Output>,
): Tool<Input, Output> {
  return tool;
}

/** Says that a tool has nothing to work on without a daemon. */
export class NeedsSite extends Failure {
  constructor() {
    super('this tool reads a site, and needs its running daemon');
  }
}

export function siteOf({ site }: ToolContext): SiteView {
  if (!site) throw new NeedsSite();
  return site;
}
