import { SIDES, type Side, type Zone } from '../../building/zone.ts';
import type { Point, PointId } from '../../core/point.ts';
import { standardUnit } from '../../core/units.ts';
import { isKnownWord, meaningOf, QUANTITIES, singular, TERMS, termsOf } from './vocabulary.ts';

type Range = { min?: number; max?: number };
export type OutlinePoint = Pick<Point, 'id' | 'device' | 'name' | 'type' | 'unit' | 'writable' | 'values'>;

/** What `ask` knows of a site before it has read anything. */
export type SiteOutline = {
  points: ReadonlyMap<PointId, OutlinePoint>;
  limits: ReadonlyMap<PointId, Range>;
  zones: ReadonlyMap<string, Zone>;
};

type Role = 'temperature' | 'occupancy' | Side;

export type Entry = Pick<Point, 'id' | 'device' | 'type' | 'unit' | 'writable' | 'values'> & {
  limit?: Range;
  zone?: string;
  role?: Role;
  /** The meanings of the words of its own name. */
  own: string[];
  /** The names of its zone and device, each as meanings. */
  owners: string[][];
  /** Its words as they are spelt. */
  spelt: Set<string>;
  /** Every meaning that it answers to. */
  meanings: Set<string>;
  /** Neighbours in its names, such as `floor 2`. */
  pairs: Set<string>;
  /** It measures the whole site's electricity. */
  isMain?: boolean;
};

export type Catalogue = {
  entries: Entry[];
  byId: Map<string, Entry>;
  zones: ReadonlyMap<string, Zone>;
  spelt: Set<string>;
  pairs: Set<string>;
  /** The meanings in the names of zones and devices. */
  places: Set<string>;
};

const ROLES = ['temperature', 'occupancy', ...SIDES] as const;
const ELECTRICAL = ['power', 'energy', 'voltage', 'current', 'frequency', 'pf'];

export function catalogueOf({ points, limits, zones }: SiteOutline): Catalogue {
  const roles = new Map<PointId, { zone: string; role: Role }>();
  const zonesOfDevice = new Map<string, Set<string>>();
  for (const [zone, parts] of zones) {
    for (const role of ROLES) {
      const point = points.get(parts[role] ?? '');
      if (!point) continue;
      roles.set(point.id, { zone, role });
      zonesOfDevice.set(point.device, (zonesOfDevice.get(point.device) ?? new Set()).add(zone));
    }
  }
  const entries = [...points.values()].map((point) => {
    const [only, other] = zonesOfDevice.get(point.device) ?? [];
    const part = roles.get(point.id) ?? { zone: other === undefined ? only : undefined };
    return entryOf(point, { ...part, limit: limits.get(point.id) });
  });
  markMainMeter(entries);
  return {
    entries,
    zones,
    byId: new Map(entries.map((entry) => [entry.id.toLowerCase(), entry])),
    spelt: new Set(entries.flatMap(({ spelt }) => [...spelt])),
    pairs: new Set(entries.flatMap(({ pairs }) => [...pairs])),
    places: new Set(entries.flatMap(({ owners }) => owners.flat())),
  };
}

function entryOf(point: OutlinePoint, part: Pick<Entry, 'zone' | 'role' | 'limit'>): Entry {
  const { id, device, name, type, unit, writable, values } = point;
  const names = [name, device, ...(part.zone ? [part.zone] : [])].map((each) => termsOf(each).flatMap(unglued));
  const meant = names.map((words, index) => (index === 0 ? words.map(speltOut) : words).flatMap(nameMeaning));
  const [own = [], ...owners] = meant;
  const spelt = new Set(names.flat().map(singular));
  const meanings = new Set([...meant.flat(), ...(QUANTITIES.get(standardUnit(unit ?? '')) ?? [])]);
  const add = (...words: string[]): void => {
    for (const word of words) meanings.add(word);
  };
  // A load in percent is no power.
  if (unit === '%') meanings.delete('power');
  if (unit === '%' && own.includes('h')) add('humidity');
  if (/^[abc]$/.test(own.at(-1) ?? '') && ELECTRICAL.some((each) => meanings.has(each))) add('phase');
  if (part.zone) add('zone');
  if (part.role) add(part.role);
  if (part.role && part.role !== 'occupancy') add('temperature');
  if (part.role === 'heating' || part.role === 'cooling') add('setpoint');
  if (type === 'boolean') add('state');
  // Zigbee thermostats call their setpoint `occupied_heating_setpoint`.
  if (meanings.has('setpoint')) meanings.delete('occupancy');
  if (meanings.has('temperature') && own.includes('flow')) add('supply');
  if (meanings.has('temperature') && own.includes('supply')) add('flow');
  // In the name of a zone or a device, `l2` is a level.
  if (owners.flat().includes('phase')) add('floor');
  const pairs = new Set(meant.flatMap((words) => words.slice(1).map((word, index) => `${words[index]} ${word}`)));
  return { id, device, type, unit, writable, values, ...part, own, owners, spelt, meanings, pairs };
}

/** A cold store is no temperature. */
function nameMeaning(word: string): string[] {
  const meaning = meaningOf(word);
  return meaning[0] === 'temperature' && !TERMS.has(singular(word)) ? [word] : meaning;
}

/** `disch` is the start of "discharge", and of no term that means anything else. */
function speltOut(word: string): string {
  if (word.length < 4 || isKnownWord(word)) return word;
  const terms = [...TERMS.keys()].filter((term) => term.startsWith(word));
  return new Set(terms.map((term) => meaningOf(term).join())).size === 1 ? (terms[0] ?? word) : word;
}

/** `zonetemp` is two words. */
function unglued(word: string): string[] {
  if (TERMS.has(word)) return [word];
  for (let cut = 3; cut <= word.length - 2; cut++) {
    if (TERMS.has(word.slice(0, cut)) && TERMS.has(word.slice(cut))) return [word.slice(0, cut), word.slice(cut)];
  }
  return [word];
}

/** "Demand" with no place means the whole site's: a device named for that, or else the only meter. */
function markMainMeter(entries: Entry[]): void {
  const electrical = entries.filter(({ meanings }) => ELECTRICAL.some((quantity) => meanings.has(quantity)));
  const tiers = [
    electrical.filter(({ owners: [device] }) => device?.includes('main')),
    electrical.filter(({ meanings }) => meanings.has('main')),
    electrical.filter(({ owners: [device] }) => /^(?:power |energy |usage )?meter$/.test(device?.join(' ') ?? '')),
    electrical.filter(({ meanings }) => meanings.has('meter')),
    electrical,
  ];
  const main = tiers.find((tier) => new Set(tier.map(({ device }) => device)).size === 1) ?? [];
  for (const entry of main) {
    entry.isMain = true;
    entry.meanings.add('main').add('meter');
  }
}
