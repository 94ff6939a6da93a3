import { z } from 'zod';
import type { AgentStore } from '../../core/agent-store.ts';
import { Failure } from '../../core/errors.ts';
import type { AgentEntry, AgentType } from './agent.ts';

const MAX_GUESTS = 100;
const KEY = 'api_agents';

/** The type shown for a guest that cannot run. */
export const ABSENT = 'absent';

/** An agent that is not in the site file. One that brings its `type` is a program's, and that program brings it back. */
export type Guest = {
  id: string;
  settings: object;
  type?: AgentType;
  /** Its program had it attached before, and lost the daemon. */
  isBack?: boolean;
  isGone?: boolean;
};

/** The agents made through the API, which outlast a restart, and those of programs. */
export class Guests {
  readonly #store: AgentStore;
  #byId = new Map<string, Guest>();
  #isLoaded = false;

  constructor(store: AgentStore) {
    this.#store = store;
  }

  async load(): Promise<void> {
    if (this.#isLoaded) return;
    for (const guest of ((await this.#store.readSetting(KEY)) ?? []) as Guest[]) this.#byId.set(guest.id, guest);
    this.#isLoaded = true;
  }

  all(): Guest[] {
    return [...this.#byId.values()];
  }

  has(id: string): boolean {
    return this.#byId.has(id);
  }

  includes(guest: Guest): boolean {
    return this.#byId.get(guest.id) === guest;
  }

  /** Nothing changes where the disk refuses. */
  async set(id: string, guest: Guest | undefined): Promise<void> {
    const next = new Map(this.#byId);
    if (guest) next.set(id, guest);
    else next.delete(id);
    if (next.size > MAX_GUESTS) {
      throw new Failure(`${MAX_GUESTS} agents besides the site file's is the limit; "agent stop --forget" removes one`);
    }
    const isLasting = (one: Guest | undefined): boolean => one !== undefined && !one.type;
    if ([guest, this.#byId.get(id)].some(isLasting))
      await this.#store.saveSetting(KEY, [...next.values()].filter(isLasting));
    this.#byId = next;
  }
}

/** Stands in for a guest that cannot run, so that it shows why, and can be stopped. */
export function absent(id: string, why: string): AgentEntry {
  const refuse = (): Promise<never> => Promise.reject(new Failure(why));
  return {
    id,
    type: ABSENT,
    writer: `api:${id}`,
    description: '',
    capabilities: [],
    tags: [],
    onChange: [],
    tools: [],
    readable: [],
    agent: { inputs: [], outputs: [], stateSchema: z.unknown(), init: refuse, run: refuse },
  };
}
