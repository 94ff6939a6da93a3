import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** A loopback server that goes when the test ends. It gives its address. */
export async function serveHttp(context, handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  context.onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** An OpenAI-compatible server whose answers a test scripts. `reply` gives a text, or a promise of one. */
export async function scriptedModel(context, reply) {
  const requests = [];
  const url = await serveHttp(context, async (request, response) => {
    if (request.method === 'GET') return response.end('{}');
    const body = await json(request);
    const isProbe = body.grammar === 'root ::= "q7z"';
    if (!isProbe) requests.push(body);
    const content = isProbe ? 'q7z' : await reply(body, response);
    const chunk = { choices: [{ delta: { content }, finish_reason: 'stop' }] };
    if (!response.writableEnded) response.end(`data: ${JSON.stringify(chunk)}\n\n`);
  });
  return { requests, alias: { url, model: 'scripted' } };
}
