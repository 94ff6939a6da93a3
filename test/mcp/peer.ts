// Another's MCP server, made with the official SDK. Run as a program, it serves on stdio.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const text = (words) => ({ content: [{ type: 'text', text: words }] });

export function peer(called = []) {
  const server = new McpServer({ name: 'peer', version: '1.0.0' });
  const add = (name, config, run) =>
    server.registerTool(name, config, (input) => {
      called.push(name);
      return run(input);
    });
  const inputSchema = z.object({ count: z.int() });
  add('prices.get', { description: `Gives\nprices. ${'Long. '.repeat(200)}`, inputSchema }, ({ count }) =>
    text('7'.repeat(count)),
  );
  add('pid', {}, () => text(`${process.pid}`));
  add('hang', {}, () => new Promise(() => undefined));
  add('chart', {}, () => ({
    content: [...text('a chart').content, { type: 'image', data: 'AA==', mimeType: 'image/png' }],
  }));
  add('buy', { annotations: { readOnlyHint: false } }, () => text('bought'));
  add('unlisted', {}, () => text('reached'));
  return server;
}

if (process.argv[1] === import.meta.filename) serveStdio(() => peer());
