import { resolve } from 'node:path';
import { z } from 'zod';
import { bearerToken, durationWithin, httpUrl } from '../core/schema.ts';
import { type RemoteSettings, remoteToolName } from '../mcp/settings.ts';
import { toolName } from '../tools/tool.ts';

/** `contents` reads the file that a key names. A command runs in `dir`. */
export function mcpServersSchema(dir: string, contents: z.ZodType<string, string>) {
  const server = z
    .strictObject({
      command: z
        .array(z.string())
        .min(1)
        .optional()
        .describe("a program and its arguments, for stdio; it runs in the site file's folder, with no shell"),
      url: httpUrl('http://127.0.0.1:3001/mcp')
        .optional()
        .describe("in its place, a server's Streamable HTTP endpoint"),
      token_file: bearerToken(contents).optional().describe('with `url`: a file that holds the bearer token'),
      read_only_tools: z
        .array(z.string().min(1))
        .min(1)
        .max(100)
        .describe('the tools that you vouch for as only reading; no other is ever called'),
      timeout: durationWithin('100ms', '1m').prefault('10s').describe('for connecting, and for each call'),
    })
    .refine(({ command, url }) => !command !== !url, 'a server needs either "command" or "url"')
    .refine(({ url, token_file }) => url || !token_file, { path: ['token_file'], error: 'this goes with a "url"' })
    .transform(({ command = [], url, token_file: token, read_only_tools: tools, timeout }): RemoteSettings => {
      const [program = '', ...args] = command;
      return { tools, timeoutMs: timeout, ...(url ? { url, token } : { command: program, args, cwd: resolve(dir) }) };
    });
  return z.record(toolName, server).superRefine((servers, context) => {
    const taken = new Set<string>();
    for (const [id, { tools }] of Object.entries(servers)) {
      for (const [index, tool] of (tools ?? []).entries()) {
        const name = remoteToolName(id, tool);
        const fault = taken.has(name) ? 'is listed twice' : !toolName.safeParse(name).success && 'is over 64 letters';
        if (fault)
          context.addIssue({ code: 'custom', path: [id, 'read_only_tools', index], message: `"${name}" ${fault}` });
        taken.add(name);
      }
    }
  });
}
