import picomatch from 'picomatch';
import type { Broker } from '../core/driver.ts';
import type { Point, PointId } from '../core/point.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import { portOf } from '../host/broker-faults.ts';
import type { Limit } from '../safety/limits.ts';
import { DEFAULT_JSON } from '../scada/settings.ts';
import type { Outline, Scada } from '../scada/site.ts';
import { isTopicOf, stateTopic } from '../scada/sparkplug/names.ts';
import { checkBroker, type DeviceEntry } from './devices.ts';
import type { SiteDocument } from './schema.ts';

type Points = ReadonlyMap<PointId, Point>;
type Limits = ReadonlyMap<PointId, Limit>;
type Known = { devices: ReadonlyMap<string, DeviceEntry>; points: Points; limits: Limits };

export function readScada(document: SiteDocument, known: Known, problems: Problem[]): Scada | undefined {
  const { scada: given, brokers, site } = document;
  if (!given) return undefined;
  const { json, sparkplug, by_exception: exceptions } = given;
  const names = [given.broker].flat();
  for (const name of names) checkBroker(document, name, ['scada', 'broker'], problems);
  const scada: Scada = {
    siteId: site.id,
    brokers: names.flatMap((name) => brokers[name] ?? []),
    json: json ?? (sparkplug ? undefined : DEFAULT_JSON),
    outline: readOutline(document, known, problems),
    exceptions: exceptions && {
      heartbeatMs: exceptions.heartbeat,
      deadbands: readDeadbands(exceptions.deadband, known.points, problems),
    },
    maxBacklog: given.max_backlog,
  };
  if (sparkplug) {
    const { renew: _, node = site.id, ...rest } = sparkplug;
    scada.sparkplug = { ...rest, node };
  }
  checkCommandTopics(scada, known.devices, problems);
  return scada;
}

function readOutline(document: SiteDocument, { points, limits }: Known, problems: Problem[]): Outline {
  const renewed = readRenewed(document, limits, problems);
  const writable = [...limits].map(([id, { needs_approval, approve_within }]) => {
    const approvalMs = needs_approval.includes('scada') ? approve_within : 0;
    return [id, { approvalMs, renews: renewed.has(id) }] as const;
  });
  // Only Sparkplug's births need them, and a site may have 250,000.
  const described = document.scada?.sparkplug ? [...points.values()] : [];
  return {
    points: described.map(({ id, device, name, type, unit }) => ({ id, device, name, type, unit })),
    writable: new Map(writable),
    alarms: Object.keys(document.alarms),
  };
}

function readRenewed({ scada }: SiteDocument, limits: Limits, problems: Problem[]): Set<PointId> {
  const { renew = [], primary_host: host } = scada?.sparkplug ?? {};
  const path = ['scada', 'sparkplug', 'renew'];
  if (renew.length > 0 && host === undefined)
    problems.push({ path, message: 'a lease renews only while the primary host is online, so name a "primary_host"' });
  const leased = [...limits.keys()].filter((id) => {
    const limit = limits.get(id);
    return limit?.kind === 'setpoint' && limit.writers.includes('scada');
  });
  return new Set(
    renew.flatMap((glob, index) => {
      const isMatch = picomatch(glob || ' ');
      const ids = leased.filter((id) => isMatch(id));
      const message = `"${glob}" matches no setpoint that has scada among its writers; a switch or an action has no lease`;
      if (ids.length === 0) problems.push({ path: [...path, index], message });
      return ids;
    }),
  );
}

/** A write to such a point could pass for a command of SCADA's, or for the site's own telemetry. */
function checkCommandTopics(scada: Scada, devices: Known['devices'], problems: Problem[]): void {
  const { siteId, json, sparkplug } = scada;
  const addresses = new Set(scada.brokers.map(addressOf));
  const isOwn = (topic: string): boolean =>
    (json !== undefined && `${topic}/`.startsWith(`${json.prefix}/${siteId}/`)) ||
    (sparkplug !== undefined && isTopicOf(sparkplug, topic)) ||
    (sparkplug?.primary_host !== undefined && topic === stateTopic(sparkplug.primary_host));
  for (const [id, { broker, settings }] of devices) {
    if (!broker || !addresses.has(addressOf(broker))) continue;
    const { points = {} } = settings as { points?: Record<string, { command_topic?: string }> };
    for (const [name, { command_topic: topic }] of Object.entries(points)) {
      if (topic === undefined || !isOwn(topic)) continue;
      const message = `${topic} is one of SCADA's own topics on this broker, so a write could pass for a message of SCADA's`;
      problems.push({ path: ['devices', id, 'points', name, 'command_topic'], message });
    }
  }
}

/** One broker may be in the site file twice, under two logins. */
function addressOf(broker: Broker): string {
  return `${new URL(broker.url).hostname.toLowerCase()}:${portOf(broker)}`;
}

/** A point's own entry beats a glob, and a later glob an earlier one. */
function readDeadbands(given: Record<string, number>, points: Points, problems: Problem[]): Map<PointId, number> {
  const deadbands = new Map<PointId, number>();
  for (const [glob, deadband] of Object.entries(given)) {
    const isMatch = picomatch(glob || ' ');
    const ids = points.has(glob) ? [glob] : [...points.keys()].filter((id) => isMatch(id));
    for (const id of ids) deadbands.set(id, given[id] ?? deadband);
    if (ids.length > 0) continue;
    const message = `no point matches "${glob}"; ${suggestion(glob, points.keys())}`;
    problems.push({ path: ['scada', 'by_exception', 'deadband', glob], message });
  }
  return deadbands;
}
