import { z } from 'zod';
import type { AgentStore, Memory, NewMemory, Recall } from '../../core/agent-store.ts';
import { isoTime } from '../../core/clock.ts';
import { parseExactly } from '../../core/parse.ts';
import { duration, name } from '../../core/schema.ts';

const MAX_DATA_CHARACTERS = 16_000;

const newMemorySchema = z.strictObject({
  kind: name.default('note'),
  text: z.string().min(1).max(4000),
  data: z
    .unknown()
    .refine((data) => JSON.stringify(data ?? null).length <= MAX_DATA_CHARACTERS, 'over 16,000 characters as JSON')
    .optional(),
});

const recallSchema = z.strictObject({
  kind: z.string().optional(),
  search: z.string().max(4000).optional(),
  since: duration.optional(),
  limit: z.int().min(1).max(100).default(10),
});

export type Recollection = { remember(memory: NewMemory): Promise<void>; recall(query?: Recall): Promise<Memory[]> };

/** What one agent remembers, apart from its state. `wall` gives the time. */
export function recollection(
  agent: string,
  store: Pick<AgentStore, 'saveMemory' | 'readMemories'>,
  wall: () => number,
): Recollection {
  return {
    async remember(memory) {
      const { kind, text, data = null } = parseExactly(newMemorySchema, memory, 'cannot remember this: ');
      await store.saveMemory(agent, { kind, text, data: JSON.parse(JSON.stringify(data)), time: isoTime(wall()) });
    },
    async recall(query = {}) {
      const { since, ...rest } = parseExactly(recallSchema, query, 'cannot recall this: ');
      return store.readMemories(agent, { ...rest, from: since === undefined ? -Infinity : wall() - since });
    },
  };
}
