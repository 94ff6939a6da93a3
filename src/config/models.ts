import { z } from 'zod';
import { poolSchema } from '../core/pool-schema.ts';
import { bearerToken, durationWithin, httpUrl } from '../core/schema.ts';
import type { Alias } from '../inference/pooled.ts';

type Text = z.ZodType<string, string>;

export function modelSchema(path: Text, contents: Text): z.ZodType<Alias> {
  return z
    .strictObject({
      file: path.optional().describe('an instruction-tuned GGUF that holds its chat template'),
      threads: z
        .int()
        .min(1)
        .max(256)
        .optional()
        .describe('with `file`: by default one fewer than the cores, from 1 to 4; more than are idle slows it down'),
      url: httpUrl('http://127.0.0.1:11434/v1')
        .optional()
        .describe("a server's OpenAI-compatible API; a bare address gets /v1"),
      model: z
        .string()
        .min(1)
        .max(200)
        .optional()
        .describe('required with `url`: the name that the server knows the model by'),
      token_file: bearerToken(contents).optional().describe('with `url`: a file that holds the bearer token'),
      timeout: durationWithin('1ms', '5m')
        .prefault('20s')
        .describe('how long a caller waits for an answer, queueing and loading included'),
      temperature: z.number().min(0).max(2).optional().describe('by default 0, which is greedy'),
      top_p: z.number().gt(0).max(1).optional().describe('by default 1'),
      pool: poolSchema(8, '30s')
        .prefault({})
        .describe('its processes, or clients of its server; each process takes its own memory and threads'),
    })
    .transform(({ file, threads, url, model, token_file: key, ...rest }, context): Alias => {
      const refuse = (message: string): never => {
        context.addIssue(message);
        return z.NEVER;
      };
      if (file !== undefined && url === undefined)
        return (model ?? key) ? refuse('"model" and "token_file" go with "url"') : { file, threads, ...rest };
      if (url === undefined || file !== undefined) return refuse('a model has either a "file" or a "url"');
      if (threads) return refuse('"threads" goes with "file"; a server chooses its own');
      if (!model) return refuse('a "url" needs "model", the name that the server knows it by');
      return { url: baseOf(url), model, key, ...rest };
    });
}

/** People paste a server's address, its API's, or the whole endpoint. */
function baseOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + (pathname.replace(/(\/chat\/completions)?\/*$/, '') || '/v1');
}
