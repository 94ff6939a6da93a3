import picomatch from 'picomatch';
import type { Point, PointId } from '../core/point.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import type { Scada } from '../scada/site.ts';
import { checkBroker } from './devices.ts';
import type { SiteDocument } from './schema.ts';

type Points = ReadonlyMap<PointId, Point>;

export function readScada(document: SiteDocument, points: Points, problems: Problem[]): Scada | undefined {
  const { scada, brokers, site } = document;
  if (!scada) return undefined;
  const { json, by_exception: exceptions } = scada;
  const names = [scada.broker].flat();
  for (const name of names) checkBroker(document, name, ['scada', 'broker'], problems);
  return {
    siteId: site.id,
    brokers: names.flatMap((name) => brokers[name] ?? []),
    json,
    exceptions: exceptions && {
      heartbeatMs: exceptions.heartbeat,
      deadbands: readDeadbands(exceptions.deadband, points, problems),
    },
    maxBacklog: scada.max_backlog,
  };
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
