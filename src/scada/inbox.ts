import { z } from 'zod';
import { type Clock, isoTime } from '../core/clock.ts';
import { Failure, messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import { tryParse } from '../core/parse.ts';
import type { Caller } from '../core/proposal.ts';
import type { Replies } from '../core/replies.ts';

/** Each is a topic under the site's, and is answered on `<kind>/result`. */
export type RequestKind = (typeof REQUESTS | typeof OPTIONAL_REQUESTS)[number];
/** Each limit's `writers` say whether these have any effect. */
export const REQUESTS = ['command', 'release'] as const;
export const OPTIONAL_REQUESTS = ['halt', 'resume', 'ack', 'note', 'demand', 'fleet'] as const;

export const MAX_REQUEST_BYTES = 64 * 1024;
const MAX_UNDER_WAY = 100;
/** These only bring fallbacks, so it is better to risk carrying one out twice than to refuse it for a failing disk. */
const NEED_NO_DISK: readonly RequestKind[] = ['release', 'halt'];
const RETAINED = 'a retained request is never carried out; clear it, and publish without retain';
export const SCADA: Caller = { writer: 'scada' };

const withId = z.looseObject({ id: z.string('expected a text of your choice').min(1).max(100) });
const envelope = withId.extend({
  expires: z.iso.datetime({ offset: true, error: 'expected a time with its zone, such as "2027-01-04T10:00:00Z"' }),
});

/** It checks a message, and gives the reply. */
type Handler = (id: string, message: unknown) => Promise<object>;

class Refusal extends Failure {
  readonly rule: string;

  constructor(rule: 'malformed' | 'oversized' | 'retained' | 'busy', message: string) {
    super(message);
    this.rule = rule;
  }
}

/** Requests that come over MQTT, where a message may be old, retained or delivered twice. */
export class Inbox {
  readonly #handlers = new Map<RequestKind, Handler>();
  readonly #underWay = new Map<string, Promise<object>>();
  readonly #replies: Replies;
  readonly #clock: Clock;
  readonly #log: Log;

  constructor(replies: Replies, clock: Clock, log: Log) {
    this.#replies = replies;
    this.#clock = clock;
    this.#log = log;
  }

  /**
   * `schema` sees the message without its `id` and `expires`. What `handle` throws is replied as `error`. The reply to
   * a poll, which may safely be carried out twice, is not kept.
   */
  on<T>(
    kind: RequestKind,
    schema: z.ZodType<T>,
    handle: (request: T, caller: Caller) => Promise<object>,
    isPoll?: (request: T) => boolean,
  ): void {
    const onDiskFault = NEED_NO_DISK.includes(kind) ? () => undefined : undefined;
    this.#handlers.set(kind, async (id, message) => {
      const earlier = await this.#replies.readReply(kind, id).catch(onDiskFault);
      if (earlier) return earlier;
      const { id: _, expires, ...content } = checked(envelope, message);
      const { wall } = this.#clock.now();
      if (Date.parse(expires) <= wall) throw new Failure(`it expired at ${expires}, and the time is ${isoTime(wall)}`);
      const request = checked(schema, content);
      if (isPoll?.(request)) return { id, result: await handle(request, SCADA) };

      const unfinished = { id, error: 'the daemon stopped while it carried this out' };
      await this.#replies.saveReply(kind, id, unfinished).catch(onDiskFault);
      const reply = await handle(request, SCADA).then(
        (result) => ({ id, result }),
        (error) => ({ id, error: messageOf(error) }),
      );
      // It has been carried out, so the sender must hear that even where the disk has failed since.
      await this.#replies.saveReply(kind, id, reply).catch(() => undefined);
      return reply;
    });
  }

  /** The audit trail remembers a command's id, and the arbiter holds it to its expiry, which is in wall time. */
  onCommand<T>(schema: z.ZodType<T>, submit: (command: T, caller: Caller, expires: number) => Promise<object>): void {
    this.#handlers.set('command', async (_, message) => {
      const { expires, ...command } = checked(envelope, message);
      return submit(checked(schema, command), SCADA, Date.parse(expires));
    });
  }

  /** The reply. It never rejects. */
  receive(kind: RequestKind, payload: Buffer, isRetained: boolean): Promise<object> {
    const bar = isRetained ? new Refusal('retained', RETAINED) : undefined;
    return this.#reply(kind, () => decoded(payload), bar);
  }

  /** Likewise, for a request that must not be carried out. */
  refuse(kind: RequestKind, payload: Buffer, why: string): Promise<object> {
    return this.#reply(kind, () => decoded(payload), new Failure(why));
  }

  /** Likewise, for a request that another protocol has put into the same shape. */
  take(kind: RequestKind, message: object): Promise<object> {
    return this.#reply(kind, () => message);
  }

  async #reply(kind: RequestKind, read: () => unknown, bar?: Failure): Promise<object> {
    let id: string | null = null;
    try {
      const message = read();
      id = checked(withId, message).id;
      if (bar) throw bar;
      return await this.#once(kind, id, message);
    } catch (error) {
      this.#log.warn(`scada: refused a request on ${kind}: ${messageOf(error)}`);
      if (kind !== 'command') return { id, error: messageOf(error) };
      const finding = { rule: error instanceof Refusal ? error.rule : 'store', point: null, message: messageOf(error) };
      return { id, verdict: 'rejected', outcome: 'not_sent', expires: null, findings: [finding], writes: [] };
    }
  }

  #once(kind: RequestKind, id: string, message: unknown): Promise<object> {
    const key = `${kind}/${id}`;
    const first = this.#underWay.get(key);
    if (first) return first;
    const handle = this.#handlers.get(kind);
    if (!handle) throw new Refusal('busy', 'the daemon is starting; send it again');
    if (this.#underWay.size >= MAX_UNDER_WAY) throw new Refusal('busy', `${MAX_UNDER_WAY} requests are under way`);
    const reply = handle(id, message).finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, reply);
    return reply;
  }
}

function decoded(payload: Buffer): unknown {
  if (payload.length > MAX_REQUEST_BYTES)
    throw new Refusal('oversized', `it is over the limit of ${MAX_REQUEST_BYTES} bytes`);
  try {
    return JSON.parse(new TextDecoder().decode(payload));
  } catch (error) {
    throw new Refusal('malformed', `it is not JSON: ${messageOf(error)}`);
  }
}

function checked<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = tryParse(schema, input);
  if ('data' in result) return result.data;
  throw new Refusal('malformed', result.fault);
}
