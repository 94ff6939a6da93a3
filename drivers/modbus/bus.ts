import { type Fault, modbusClient, type Reply, type Request } from './client.ts';
import type { Link } from './link.ts';

/** A write and its read-back go before any poll, and between the requests of a poll that has begun. */
export type Lane = 'write' | 'poll';

/** Requests to one unit. The first sign that the unit is out of reach ends the job, so silence costs one timeout. */
export type Job = {
  requests: Request[];
  timeoutMs: number;
  /** Called just before the first request leaves. It may return an objection, and then nothing does. */
  starting(): string | undefined;
};

/** The one queue of a link, which has one request on the wire at a time. */
export type Bus = {
  /** Resolves to one reply for each request. */
  run(lane: Lane, job: Job): Promise<Reply[]>;
  isClosed(): boolean;
  close(): void;
};

type Queued = Job & { replies: Reply[]; resolve(replies: Reply[]): void };

const CAPACITY: Record<Lane, number> = { write: 64, poll: 1024 };
const CLOSED = unsent('the driver has been closed');

/** Connects when there is something to send, so the next poll or write mends a lost connection. */
export function openBus(link: Link): Bus {
  const send = modbusClient(link);
  const lanes: Record<Lane, Queued[]> = { write: [], poll: [] };
  let working = false;
  let closed = false;
  let dropped = 0;

  function run(lane: Lane, job: Job): Promise<Reply[]> {
    return new Promise((resolve) => {
      const queued: Queued = { ...job, replies: [], resolve };
      if (closed) return abandon(queued, CLOSED);
      if (lanes[lane].length >= CAPACITY[lane]) {
        dropped++;
        return abandon(queued, unsent(`the queue for ${link.name} is full (${dropped} turned away so far)`));
      }
      lanes[lane].push(queued);
      if (!working) void work();
    });
  }

  async function work(): Promise<void> {
    working = true;
    for (;;) {
      const lane = lanes.write.length > 0 ? lanes.write : lanes.poll;
      const job = lane[0];
      if (job === undefined) break;
      const request = job.requests[job.replies.length];
      if (request !== undefined) {
        const reply = await attempt(job, request);
        if (Buffer.isBuffer(reply) || !isOutOfReach(reply)) job.replies.push(reply);
        else abandon(job, reply);
      }
      if (job.replies.length === job.requests.length) lane.shift()?.resolve(job.replies);
    }
    working = false;
  }

  async function attempt(job: Queued, request: Request): Promise<Reply> {
    const wasOpen = link.isOpen();
    const obstacle = wasOpen ? undefined : await connect(job);
    if (closed) return CLOSED;
    if (obstacle) return obstacle;
    const objection = job.replies.length === 0 ? job.starting() : undefined;
    if (objection !== undefined) return unsent(objection);
    const reply = await send(request, job.timeoutMs);
    // Devices hang up on a connection that they think idle, and that can cross a request. Only a read is safe to repeat.
    const crossed = wasOpen && !link.isOpen() && !Buffer.isBuffer(reply) && reply.reason === 'offline';
    return crossed && 'count' in request ? attempt(job, request) : reply;
  }

  async function connect(job: Queued): Promise<Fault | undefined> {
    if (closed) return CLOSED;
    const why = await link.open(job.timeoutMs);
    if (why === undefined) return undefined;
    const fault = unsent(`no connection to ${link.name} (${why})`);
    // One attempt speaks for every poll that waited through it. Each write gets its own.
    for (const poll of lanes.poll) if (poll !== job) abandon(poll, fault);
    return fault;
  }

  function close(): void {
    closed = true;
    link.close();
  }

  return { run, isClosed: () => closed, close };
}

function isOutOfReach({ reason }: Fault): boolean {
  return reason === 'timeout' || reason === 'offline';
}

function abandon(job: Queued, fault: Fault): void {
  while (job.replies.length < job.requests.length) job.replies.push(fault);
  job.resolve(job.replies);
}

function unsent(cause: string): Fault {
  return { reason: 'offline', outcome: 'not_sent', cause };
}
