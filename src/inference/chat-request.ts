import { EventSourceParserStream } from 'eventsource-parser/stream';
import { z } from 'zod';
import { excerpt, jsonIn } from '../core/parse.ts';

const MAX_ANSWER_BYTES = 4_000_000;
const MAX_ERROR_CHARACTERS = 200;

export type Server = { url: string; key?: string };

/** The server is there, and will not take this request. */
export class Refusal extends Error {}

const failure = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);
const chunkSchema = z.object({
  error: failure.optional(),
  choices: z
    .array(
      z.object({
        delta: z.object({ content: z.string().nullish() }).optional(),
        finish_reason: z.string().nullish(),
      }),
    )
    .default([]),
});

/** It follows no redirect, which could take the key or the site's data to another host. */
export async function send({ url, key }: Server, path: string, signal: AbortSignal, body?: object): Promise<Response> {
  const response = await fetch(`${url}${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: body && JSON.stringify(body),
    redirect: 'error',
    signal,
  });
  if (response.ok) return response;
  const { status } = response;
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const text = (await reader?.read())?.value ?? '';
  await reader?.cancel();
  const said = chunkSchema.safeParse(jsonIn(text)).data?.error ?? text.trim();
  const advice = { 401: '; check "token_file"', 403: '; check "token_file"', 404: '; check "url" and "model"' }[status];
  const message = `HTTP ${status}: ${excerpt(key ? said.replaceAll(key, '…') : said, MAX_ERROR_CHARACTERS)}`;
  throw status === 400 || status === 422 ? new Refusal(message) : new Error(message + (advice ?? ''));
}

/** One streamed chat completion. `isWhole` is false where it ran into `max_tokens`. */
export async function chat(
  server: Server,
  request: object,
  signal: AbortSignal,
  onText?: (piece: string) => void,
): Promise<{ text: string; isWhole: boolean }> {
  const { body } = await send(server, '/chat/completions', signal, { ...request, stream: true });
  let bytes = 0;
  const bounded = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
    transform(chunk, next) {
      bytes += chunk.length;
      if (bytes > MAX_ANSWER_BYTES) throw new Error(`its answer is over ${MAX_ANSWER_BYTES} bytes`);
      next.enqueue(chunk);
    },
  });
  const events = body?.pipeThrough(bounded).pipeThrough(new TextDecoderStream());
  let text = '';
  for await (const { data } of events?.pipeThrough(new EventSourceParserStream()) ?? []) {
    if (data === '[DONE]') break;
    const chunk = chunkSchema.safeParse(jsonIn(data)).data;
    if (!chunk || chunk.error) throw new Error(excerpt(chunk?.error ?? `it sent ${data}`, MAX_ERROR_CHARACTERS));
    const { delta, finish_reason } = chunk.choices[0] ?? {};
    text += delta?.content ?? '';
    if (delta?.content) onText?.(delta.content);
    if (finish_reason) return { text, isWhole: finish_reason !== 'length' };
  }
  throw new Error(text ? 'its answer broke off' : 'it sent no stream of chat completions');
}
