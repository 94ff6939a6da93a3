import { setToken, token } from './token.ts';

const LOOK_TIMEOUT_MS = 20_000;

/** A path under /api/v1, with each `${part}` escaped. */
export function url(texts: TemplateStringsArray, ...parts: (string | number | boolean)[]): string {
  return String.raw(texts, ...parts.map(encodeURIComponent));
}

async function send(method: string, path: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const sent = token();
  const headers = { authorization: `Bearer ${sent}` };
  const request: RequestInit = { method, headers, body: JSON.stringify(body), signal, cache: 'no-store' };
  const response = await fetch(`/api/v1${path}`, request).catch(() => {
    throw new Error(method === 'GET' ? 'no answer' : 'no answer, so it is not known whether this was done');
  });
  if (response.ok) return response;
  if (response.status === 401 && sent === token()) setToken(null, 'That is not the token of this gateway.');
  const { error }: { error?: string } = await response.json().catch(() => ({}));
  throw new Error(error ?? `HTTP ${response.status}`);
}

export async function get<T>(path: string): Promise<T> {
  return (await send('GET', path, undefined, AbortSignal.timeout(LOOK_TIMEOUT_MS))).json();
}

export async function post<T>(path: string, body: object = {}): Promise<T> {
  return (await send('POST', path, body)).json();
}

export async function remove<T>(path: string): Promise<T> {
  return (await send('DELETE', path)).json();
}

/** Settles once the stream is open. With a body it posts. */
export async function follow<T>(path: string, signal: AbortSignal, body?: object): Promise<AsyncGenerator<T>> {
  return lines<T>(await send(body ? 'POST' : 'GET', path, body, signal));
}

/** A line with an `error` ends them. */
async function* lines<T>({ body }: Response): AsyncGenerator<T> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const texts = (rest + chunk.value).split('\n');
    rest = texts.pop() ?? '';
    for (const text of texts) {
      const line: T & { error?: string } = JSON.parse(text);
      if (line.error !== undefined) throw new Error(line.error);
      yield line as T;
    }
  }
}
