// One connection to another's MCP server. It loads the SDK, so it is imported only once a server is needed.
import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { formatDuration } from '../core/duration.ts';
import { messageOf } from '../core/errors.ts';
import { packageVersion } from '../host/folders.ts';
import type { RemoteSettings } from './settings.ts';

const MAX_MESSAGE_BYTES = 2 ** 20;
const LAST_WORDS_CHARACTERS = 200;
const TOO_LARGE = 'it sent a message of over 1 MiB';

/** It offers a server nothing: no model, no files and no questions to a person. */
export class Session {
  tools: Tool[] = [];
  readonly #settings: RemoteSettings;
  readonly #client: Client;
  #lastWords = '';
  #isFlooded = false;

  constructor(settings: RemoteSettings) {
    this.#settings = settings;
    // On stdio the SDK would start the program twice to learn its revision.
    const versionNegotiation = { mode: 'url' in settings ? 'auto' : 'legacy' } as const;
    this.#client = new Client({ name: 'gridwarden', version: packageVersion() }, { versionNegotiation });
    this.#client.onerror = ({ message }) => {
      this.#isFlooded ||= message.includes('exceeded maximum size');
    };
  }

  async open(closing: AbortSignal): Promise<void> {
    const { timeoutMs: timeout } = this.#settings;
    const options = { timeout, signal: AbortSignal.any([closing, AbortSignal.timeout(timeout)]) };
    await this.#client.connect(this.#transport(), options);
    this.tools = (await this.#client.listTools(undefined, options)).tools;
  }

  /** A server's refusal is a result. It rejects where the connection fails. */
  async call(tool: Tool, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    // The SDK would compile an output schema to code, and run the server's patterns on this thread.
    const toolDefinition = { ...tool, outputSchema: undefined };
    const options = { timeout: this.#settings.timeoutMs, signal, toolDefinition };
    try {
      return await this.#client.callTool({ name: tool.name, arguments: input }, options);
    } catch (error) {
      if (error instanceof ProtocolError) return { isError: true, content: [{ type: 'text', text: error.message }] };
      throw error;
    }
  }

  close(): Promise<void> {
    return this.#client.close().catch(() => undefined);
  }

  /** Whether a new connection could do better, as after the server's restart. */
  isWorthRetrying(error: unknown): boolean {
    return !this.#isFlooded && !isTimeout(error);
  }

  explain(error: unknown): string {
    const settings = this.#settings;
    if (this.#isFlooded) return TOO_LARGE;
    if (isTimeout(error)) return `it gave no answer within its "timeout" of ${formatDuration(settings.timeoutMs)}`;
    if ('url' in settings) {
      const { host } = new URL(settings.url);
      if (!(error instanceof SdkHttpError)) return `${host}: ${messageOf(rootCause(error))}`;
      return `${host} answers with HTTP ${error.status}; check its "${[401, 403].includes(error.status) ? 'token_file' : 'url'}"`;
    }
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') {
      const advice = settings.command.includes(' ') ? '; write "command" as a list, such as [node, server.js]' : '';
      return `there is no program "${settings.command}"${advice}`;
    }
    const lastWords = this.#lastWords.replace(/\s+/g, ' ').trim();
    return `${settings.command}: ${messageOf(error)}${lastWords && `; its last words were: ${lastWords}`}`;
  }

  #transport(): Transport {
    const settings = this.#settings;
    if ('url' in settings) {
      const headers: Record<string, string> = settings.token ? { authorization: `Bearer ${settings.token}` } : {};
      const options = { requestInit: { headers }, fetch: this.#fetch.bind(this) };
      return new StreamableHTTPClientTransport(new URL(settings.url), options);
    }
    const { command, args, cwd } = settings;
    const transport = new StdioClientTransport({
      command,
      args,
      cwd,
      stderr: 'pipe',
      maxBufferSize: MAX_MESSAGE_BYTES,
    });
    transport.stderr?.on('data', (text) => {
      this.#lastWords = `${this.#lastWords}${text}`.slice(-LAST_WORDS_CHARACTERS);
    });
    return transport;
  }

  async #fetch(url: string | URL, init?: RequestInit): Promise<Response> {
    const response = await fetch(url, init);
    let bytes = 0;
    const bound = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, stream) => {
        bytes += chunk.length;
        if (bytes <= MAX_MESSAGE_BYTES) return stream.enqueue(chunk);
        this.#isFlooded = true;
        stream.error(new Error(TOO_LARGE));
        void this.close();
      },
    });
    return response.body ? new Response(response.body.pipeThrough(bound), response) : response;
  }
}

function isTimeout(error: unknown): boolean {
  return error instanceof SdkError
    ? error.code === SdkErrorCode.RequestTimeout
    : (error as Error).name === 'TimeoutError';
}

/** "fetch failed" says nothing, and its cause does. */
function rootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : (error as Error).cause;
  return inner instanceof Error ? rootCause(inner) : error;
}
