import { jsonIn } from '../../src/core/parse.ts';
import { parseNumber } from '../../src/core/point.ts';
import { parseAvailability } from './availability.ts';
import { textOf } from './payload.ts';
import { path as pathSchema, topic as topicSchema } from './topic.ts';

export const MAX_TOPICS = 2000;
const MAX_FIELDS = 100;
const MAX_DEPTH = 6;
const MAX_PATH_LENGTH = 200;
/** For the text of all topics and paths together. No payload is kept. */
const MAX_CHARACTERS = 2 * 2 ** 20;

/** The path of a payload that is itself the value. */
export const BARE = '';

/** `value` is absent where the field was only announced. */
export type Field = { isNumber: boolean; value?: number; unit?: string };

export type Sighting = {
  /** By path. An array is a field, and so is each of its items. */
  fields: Map<string, Field>;
  /** What its payload would mean on an availability topic. */
  online?: boolean;
  /** Device keys that a discovery message gives for the topic. */
  announced?: { availability: string[]; timestamp?: string };
};

/** The shape of what has been heard on each topic, within fixed bounds. */
export class Sightings {
  readonly byTopic = new Map<string, Sighting>();
  /** Whether something was left out for want of room. */
  overflowed = false;
  #characters = 0;

  /** Undefined where there is no room, or where no site file could name the topic. */
  at(topic: string): Sighting | undefined {
    const known = this.byTopic.get(topic);
    if (known) return known;
    if (!topicSchema.safeParse(topic).success || !this.#fits(topic, this.byTopic.size < MAX_TOPICS)) return undefined;
    const sighting: Sighting = { fields: new Map() };
    this.byTopic.set(topic, sighting);
    return sighting;
  }

  addPayload(topic: string, payload: Buffer): void {
    const text = textOf(payload);
    const sighting = text ? this.at(topic) : undefined;
    if (!text || !sighting) return;
    sighting.online = parseAvailability(payload);
    const json = jsonIn(text);
    this.addJson(sighting, typeof json === 'object' ? json : (parseNumber(text) ?? text));
  }

  addJson(sighting: Sighting, json: unknown, keys: string[] = []): void {
    const isNumber = Number.isFinite(json);
    const isParent = typeof json === 'object' && json !== null;
    if (!isParent || Array.isArray(json))
      this.addField(sighting, keys, isNumber ? { isNumber, value: Number(json) } : { isNumber });
    if (!isParent || keys.length === MAX_DEPTH) return;
    for (const [key, child] of Object.entries(json)) this.addJson(sighting, child, [...keys, key]);
  }

  addField({ fields }: Sighting, keys: string[], field: Field): void {
    const path = keys.join('.');
    const known = fields.get(path);
    // A key with a dot in it has no path.
    if (path.length > MAX_PATH_LENGTH || (pathSchema.safeParse(path).data?.length ?? 0) !== keys.length) return;
    if (!known && !this.#fits(path, fields.size < MAX_FIELDS)) return;
    fields.set(path, { ...known, ...field, isNumber: field.isNumber || known?.isNumber === true });
  }

  #fits(text: string, hasSlot: boolean): boolean {
    const fits = hasSlot && this.#characters + text.length <= MAX_CHARACTERS;
    if (fits) this.#characters += text.length;
    else this.overflowed = true;
    return fits;
  }
}
