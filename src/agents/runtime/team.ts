// A team is a list of cards, and these are the ways to look through one.
import { z } from 'zod';
import { plural } from '../../core/text.ts';
import type { AgentCard } from './agent.ts';

const STEM_LETTERS = 5;
const FILLERS = new Set(
  `a about all an and any are at be can do does for from has have how i in is it its me much my no not now of on or
  please right that the there this to us was we what when which who why with you`.split(/\s+/),
);

const word = z.string().max(64);

export const needKeys = {
  type: word.optional().describe('its type'),
  capabilities: z.array(word).max(100).optional().describe('it must have all of these'),
  tags: z.array(word).max(100).optional().describe('it must have all of these'),
};

/** `text` is matched against an agent's name, type, description, capabilities and tags. */
export type Need = z.output<z.ZodObject<typeof needKeys>> & { text?: string };

/** Those that fit, the best first. Where none does, `agents` are all that there are, and `message` says so. */
export function findAgents<Card extends AgentCard>(
  cards: Card[],
  need: Need,
): { matched: boolean; message: string; agents: Card[] } {
  const agents = scored(cards, need).map(({ card }) => card);
  if (agents.length > 0) return { matched: true, message: `found ${plural(agents.length, 'agent')}`, agents };
  return { matched: false, message: 'no agent matches; these are all that there are', agents: cards };
}

/** The best fit, or several that fit equally well. Words need not match where type, capabilities or tags are asked for. */
export function bestAgents<Card extends AgentCard>(cards: Card[], need: Need): Card[] {
  const found = scored(cards, need);
  const isNarrowed = need.type !== undefined || Boolean(need.capabilities?.length) || Boolean(need.tags?.length);
  if (found.length === 0 && isNarrowed) return cards.filter((card) => fits(card, need));
  return found.filter(({ score }) => score === found[0]?.score).map(({ card }) => card);
}

function fits(card: AgentCard, { type = card.type, capabilities = [], tags = [] }: Need): boolean {
  const hasAll = (own: string[], wanted: string[]): boolean =>
    wanted.every((one) => own.some((each) => each.toLowerCase() === one.toLowerCase()));
  return hasAll([card.type], [type]) && hasAll(card.capabilities, capabilities) && hasAll(card.tags, tags);
}

/** A word counts for less the more agents have it. */
function scored<Card extends AgentCard>(cards: Card[], need: Need): { card: Card; score: number }[] {
  const found = cards
    .filter((card) => fits(card, need))
    .map((card) => {
      const { id, type, description, capabilities, tags } = card;
      return { card, stems: stemsOf([id, type, description, ...capabilities, ...tags].join(' ')), score: 0 };
    });
  if (!need.text?.trim()) return found;
  for (const stem of stemsOf(need.text)) {
    const holders = found.filter(({ stems }) => stems.has(stem));
    for (const holder of holders) holder.score += 1 / holders.length;
  }
  return found.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}

/** Chinese has no spaces, and is matched by pairs of characters. */
function stemsOf(text: string): Set<string> {
  const plain = text.normalize('NFKC').toLowerCase();
  const pairs = [...plain.matchAll(/(?=(\p{Script=Han}{2}))/gu)].map(([, pair = '']) => pair);
  const words = plain.replace(/\p{Script=Han}/gu, ' ').match(/[\p{L}\p{N}]+/gu) ?? [];
  const stems = words
    .filter((each) => !FILLERS.has(each))
    .map((each) => each.replace(/(?<=\p{L}{3})(?:ing|e[drs]|e|s)$/u, '').slice(0, STEM_LETTERS));
  return new Set([...pairs, ...stems]);
}
