import type { Broker, Profile } from '../../src/core/driver.ts';
import { Failure } from '../../src/core/errors.ts';
import { Discovery } from './discovery.ts';
import { listen } from './listen.ts';
import { type Offer, offers } from './offer.ts';
import { branchesOf, type Pattern, patternsOf, type Recognised, recognise } from './recognise.ts';
import { type DeviceSettings, deviceSettings, sourcesOf, topicsOf } from './settings.ts';
import { type Sighting, Sightings } from './sightings.ts';
import { matchTopic } from './topic.ts';

export type FoundDevice = {
  /** What to name it after. */
  label: string;
  /** The profile's, where it has one. */
  description?: string;
  offline: boolean;
  /** For the site file. */
  entry: Record<string, unknown>;
  /** The last number seen for each offered point. */
  samples: Record<string, number>;
};

export type ScanResult = {
  broker: string;
  topics: number;
  /** Whether the bounds left something out. */
  incomplete: boolean;
  devices: FoundDevice[];
  /** The site's devices that were heard of. */
  configured: string[];
  /** Availability topics of devices that have shown no values. */
  silent: string[];
};

/** `devices` are the site's on the broker called `name`. */
type Known = { name: string; devices: ReadonlyMap<string, DeviceSettings>; profiles: Profile[] };
type Heard = ReadonlyMap<string, Sighting>;
type Candidate = { device: Omit<FoundDevice, 'offline'>; settings: DeviceSettings };

export async function scan(broker: Broker, known: Known & { forMs: number; signal: AbortSignal }): Promise<ScanResult> {
  const sightings = new Sightings();
  const discovery = new Discovery(sightings);
  const { forMs, signal } = known;
  const fault = await listen(broker, { filters: ['#'], forMs, signal, onMessage: (sent) => discovery.take(sent) });
  if (fault) throw new Failure(`${fault.problem}; ${fault.fix}`);
  return conclude(sightings, known);
}

export function conclude({ byTopic: heard, overflowed }: Sightings, { name, devices, profiles }: Known): ScanResult {
  const patterns = patternsOf(profiles, name);
  const recognised = recognise(patterns, heard);
  const configured = [...devices.values()];
  const inUse = new Set(configured.flatMap(ownTopics));
  const claimed = new Set([...inUse, ...[...configured, ...recognised.map((one) => one.settings)].flatMap(topicsOf)]);
  const branches = recognised.flatMap(branchesOf);
  const unclaimed = [...heard].filter(
    ([topic, sighting]) =>
      !claimed.has(topic) &&
      !isOurTelemetry(topic, sighting) &&
      (sighting.announced || !branches.some((branch) => topic.startsWith(branch))),
  );
  const found = [
    ...recognised.filter(({ settings }) => !ownTopics(settings).some((topic) => inUse.has(topic))).map(fromProfile),
    ...offers(unclaimed).flatMap((offer) => fromOffer(offer, name) ?? []),
  ];
  const speaking = found.map(({ settings }) => `/${settings.topic}/`);
  const isSilent = (topic: string): boolean =>
    ownersOf(topic, patterns).some((owner) => !speaking.some((own) => own.includes(`/${owner}/`)));
  return {
    broker: name,
    topics: heard.size,
    incomplete: overflowed,
    devices: found.map(({ device, settings }) => ({ ...device, offline: isOffline(settings, heard) })),
    configured: [...devices].filter(([, one]) => topicsOf(one).some((topic) => heard.has(topic))).map(([id]) => id),
    silent: unclaimed.filter(([topic, { online }]) => online !== undefined && isSilent(topic)).map(([topic]) => topic),
  };
}

/** State and command topics. An availability topic may be a bridge's, which many share. */
function ownTopics({ points }: DeviceSettings): string[] {
  return Object.values(points).flatMap((point) => [
    ...sourcesOf(point).map(({ topic }) => topic),
    ...(point.command_topic === undefined ? [] : [point.command_topic]),
  ]);
}

function fromProfile({ profile, topic, keys, settings }: Recognised): Candidate {
  const entry = { driver: 'mqtt', broker: settings.broker, profile: profile.name, topic, ...keys };
  const device = { label: labelOf(topic), description: profile.description, entry, samples: {} };
  return { device, settings };
}

function fromOffer({ topic, announced, points, samples }: Offer, broker: string): Candidate | undefined {
  const keys = { broker, topic, ...announced, points };
  const settings = deviceSettings.safeParse(keys).data;
  const entry = { driver: 'mqtt', ...keys };
  return settings && { device: { label: labelOf(topic), entry, samples }, settings };
}

function labelOf(topic: string): string {
  return topic.replace(/^(zigbee2mqtt|tele)\//, '');
}

function isOffline({ availability }: DeviceSettings, heard: Heard): boolean {
  return availability.some((topic) => heard.get(topic)?.online === false);
}

/** The device `topic`s for which some profile would take this for the availability topic. */
function ownersOf(topic: string, patterns: Pattern[]): string[] {
  return patterns.flatMap(({ template }) => template.availability).flatMap((own) => matchTopic(own, topic) ?? []);
}

/** A gateway's own SCADA telemetry may be on the same broker. */
function isOurTelemetry(topic: string, { fields }: Sighting): boolean {
  return /\/telemetry\/[^/]+$/.test(topic) && fields.has('seq') && fields.has('time');
}
