import { freeName } from './free-name.ts';
import { BARE, type Sighting } from './sightings.ts';
import { PLACEHOLDER } from './topic.ts';

/** A device that no profile describes, as the keys of its entry. `samples` holds the last number seen, by point. */
export type Offer = {
  topic: string;
  announced?: Sighting['announced'];
  points: Record<string, { topic: string; path?: string; unit?: string }>;
  samples: Record<string, number>;
};

/** Points for every number seen. Bare values on sibling topics make one device. */
export function offers(heard: Iterable<[string, Sighting]>): Offer[] {
  const byTopic = new Map<string, Offer>();
  for (const [found, { fields, announced }] of heard) {
    for (const [path, { isNumber, value, unit }] of fields) {
      if (!isNumber || path === announced?.timestamp) continue;
      const [, parent, leaf] = (path === BARE && !found.includes(PLACEHOLDER) && /^(.+)\/([^/]+)$/s.exec(found)) || [];
      const topic = parent ?? found;
      const offer = byTopic.get(topic) ?? { topic, points: {}, samples: {} };
      byTopic.set(topic, offer);
      offer.announced ??= announced;
      const name = freeName(leaf ?? path, 'value', (taken) => Object.hasOwn(offer.points, taken));
      offer.points[name] = {
        topic: leaf === undefined ? PLACEHOLDER : `${PLACEHOLDER}/${leaf}`,
        ...(path !== BARE && { path }),
        ...(unit !== undefined && { unit }),
      };
      if (value !== undefined) offer.samples[name] = value;
    }
  }
  return [...byTopic.values()];
}
