import { isDeepStrictEqual } from 'node:util';
import type { Profile } from '../../src/core/driver.ts';
import { type DeviceSettings, deviceSettings, type PointSettings, sourcesOf, topicsOf } from './settings.ts';
import type { Sighting } from './sightings.ts';
import { fillTopic, matchTopic, PLACEHOLDER } from './topic.ts';

/** A profile's first points are those that every device of its kind has. */
const IDENTIFYING_POINTS = 2;

/** A profile, with the placeholder still in its topics. */
export type Pattern = { profile: Profile; template: DeviceSettings };

export type Recognised = Pattern & {
  /** The device's `topic`. */
  topic: string;
  /** The keys that the device needs beside `driver`, `broker`, `profile` and `topic`. */
  keys: { availability?: string[]; points?: Record<string, false> };
  settings: DeviceSettings;
  /** How many of the profile's points were seen. */
  score: number;
};

type Heard = ReadonlyMap<string, Sighting>;

export function patternsOf(profiles: Profile[], broker: string): Pattern[] {
  return profiles.flatMap((profile) => {
    const template = deviceSettings.safeParse({ ...profile.settings, broker, topic: PLACEHOLDER }).data;
    return template ? [{ profile, template }] : [];
  });
}

/** The devices that fit a profile. Where several profiles fit one topic, the one with the most points seen wins. */
export function recognise(patterns: Pattern[], heard: Heard): Recognised[] {
  const best = new Map<string, Recognised>();
  for (const pattern of patterns) {
    const [first] = Object.values(pattern.template.points);
    for (const found of heard.keys()) {
      const topic = first && matchTopic(first.topic, found);
      const match = topic === undefined ? undefined : compare(pattern, topic, heard, heard.get(found)?.announced);
      if (match && match.score > (best.get(found)?.score ?? 0)) best.set(found, match);
    }
  }
  return [...best.values()];
}

/** The topic levels that belong to a device, such as `tele/plug/`. What else is under them is its chatter. */
export function branchesOf({ template, topic }: Recognised): string[] {
  return topicsOf(template)
    .filter((own) => own.includes(PLACEHOLDER))
    .map((own) => `${own.slice(0, own.indexOf(PLACEHOLDER))}${topic}/`);
}

function compare(
  pattern: Pattern,
  topic: string,
  heard: Heard,
  announced: Sighting['announced'],
): Recognised | undefined {
  const { profile, template } = pattern;
  const fieldsOn = (own: string): Sighting['fields'] | undefined => heard.get(fillTopic(own, topic))?.fields;
  const isSeen = (point: PointSettings): boolean =>
    sourcesOf(point).some((source) => fieldsOn(source.topic)?.has(source.path?.join('.') ?? ''));
  const points = Object.entries(template.points);
  if (!points.slice(0, IDENTIFYING_POINTS).every(([, point]) => isSeen(point))) return undefined;

  const keys: Recognised['keys'] = {};
  const availability = template.availability.map((own) => fillTopic(own, topic));
  if (announced && !isDeepStrictEqual(announced.availability, availability)) keys.availability = announced.availability;
  const settings = deviceSettings.safeParse({ ...profile.settings, ...keys, broker: template.broker, topic }).data;
  if (!settings) return undefined;

  // A point on a topic that has not been heard may only be slow.
  const lacking = points.filter(([, point]) => !isSeen(point) && sourcesOf(point).some((own) => fieldsOn(own.topic)));
  if (lacking.length > 0) keys.points = Object.fromEntries(lacking.map(([name]) => [name, false]));
  return { ...pattern, topic, keys, settings, score: points.filter(([, point]) => isSeen(point)).length };
}
