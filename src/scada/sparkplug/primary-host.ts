import { z } from 'zod';

const stateSchema = z.looseObject({ online: z.boolean(), timestamp: z.number() });

/** `online` is also that of a host which has connected again with no death in between. */
export type HostNews = { state: 'online' | 'offline' | 'unchanged' } | { state: 'ignored'; why: string };

/** Reads the primary host's STATE messages. */
export class PrimaryHost {
  isOnline = false;
  /** By broker, since a host stamps each of its connections with that one's own time. */
  readonly #latest = new Map<string, number>();

  hear(broker: string, payload: Buffer): HostNews {
    const state = parse(payload);
    if (!state) return { state: 'ignored', why: 'it is not of the form {"online":true,"timestamp":1700000000000}' };
    const { online, timestamp } = state;
    const latest = this.#latest.get(broker) ?? Number.NEGATIVE_INFINITY;
    if (timestamp < latest) return { state: 'ignored', why: `its timestamp ${timestamp} is older than ${latest}` };
    const isNews = online !== this.isOnline || (online && timestamp > latest);
    this.#latest.set(broker, timestamp);
    this.isOnline = online;
    return { state: isNews ? (online ? 'online' : 'offline') : 'unchanged' };
  }
}

function parse(payload: Buffer): z.output<typeof stateSchema> | undefined {
  try {
    return stateSchema.parse(JSON.parse(payload.toString()));
  } catch {
    return undefined;
  }
}
