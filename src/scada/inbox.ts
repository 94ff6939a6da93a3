import { z } from 'zod';
import { type Clock, isoTime } from '../core/clock.ts';
import { Failure, messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { Caller } from '../core/proposal.ts';
import type { Replies } from '../core/replies.ts';

/** Each is a topic under the site's, and is answered on `<kind>/result`. */
export const REQUEST_KINDS = ['note', 'demand'] as const;
export type RequestKind = (typeof REQUEST_KINDS)[number];

const MAX_REQUEST_BYTES = 64 * 1024;
const MAX_UNDER_WAY = 100;
const SCADA: Caller = { writer: 'scada' };

const withId = z.looseObject({ id: z.string('expected a text of your choice').min(1).max(100) });
const envelope = withId.extend({
  expires: z.iso.datetime({ offset: true, error: 'expected a time with its zone, such as "2027-01-04T10:00:00Z"' }),
});

type Handler = (request: object) => () => Promise<object>;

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

  /** `schema` sees the message without its `id` and `expires`. What `handle` throws is replied as `error`. */
  on<T>(kind: RequestKind, schema: z.ZodType<T>, handle: (request: T, caller: Caller) => Promise<object>): void {
    this.#handlers.set(kind, (content) => {
      const request = checked(schema, content);
      return () => handle(request, SCADA);
    });
  }

  /** The reply. It never rejects. */
  async receive(kind: RequestKind, payload: Buffer, isRetained: boolean): Promise<object> {
    let id: string | null = null;
    try {
      const message = decoded(payload);
      id = checked(withId, message).id;
      if (isRetained)
        throw new Failure('a retained request is never carried out; clear it, and publish without retain');
      return await this.#once(kind, id, message);
    } catch (error) {
      this.#log.warn(`scada: refused a ${kind} request: ${messageOf(error)}`);
      return { id, error: messageOf(error) };
    }
  }

  #once(kind: RequestKind, id: string, message: unknown): Promise<object> {
    const key = `${kind}/${id}`;
    const first = this.#underWay.get(key);
    if (first) return first;
    if (this.#underWay.size >= MAX_UNDER_WAY) throw new Failure(`${MAX_UNDER_WAY} requests are under way already`);
    const reply = this.#carryOut(kind, id, message).finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, reply);
    return reply;
  }

  async #carryOut(kind: RequestKind, id: string, message: unknown): Promise<object> {
    const earlier = await this.#replies.readReply(kind, id);
    if (earlier) return earlier;
    const { id: _, expires, ...content } = checked(envelope, message);
    const { wall } = this.#clock.now();
    if (Date.parse(expires) <= wall) throw new Failure(`it expired at ${expires}, and the time is ${isoTime(wall)}`);
    const carryOut = this.#handlers.get(kind)?.(content);
    if (!carryOut) throw new Failure('the daemon is starting; send it again');

    await this.#replies.saveReply(kind, id, { id, error: 'the daemon stopped while it carried this out' });
    const reply = await carryOut().then(
      (result) => ({ id, result }),
      (error) => ({ id, error: messageOf(error) }),
    );
    // It has been carried out, so the sender must hear that even where the disk has failed since.
    await this.#replies.saveReply(kind, id, reply).catch(() => undefined);
    return reply;
  }
}

function decoded(payload: Buffer): unknown {
  if (payload.length > MAX_REQUEST_BYTES) throw new Failure(`it is over the limit of ${MAX_REQUEST_BYTES} bytes`);
  try {
    return JSON.parse(new TextDecoder().decode(payload));
  } catch (error) {
    throw new Failure(`it is not JSON: ${messageOf(error)}`);
  }
}

function checked<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw new Failure(result.error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; '));
}
