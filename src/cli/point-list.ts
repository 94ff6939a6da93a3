import { stringify } from 'csv-stringify/sync';
import { existingSiteFile } from '../config/location.ts';
import { loadSite, type Site } from '../config/site.ts';
import { matchPoints } from '../core/match-points.ts';
import type { Point } from '../core/point.ts';
import { controlFolder, POINT_TYPES, topicOf } from '../scada/sparkplug/names.ts';
import { write } from './output.ts';

/** What an integrator needs to know of each point. It comes from the site file, so no daemon need run. */
export async function pointList(glob: string | undefined, config: string | undefined): Promise<void> {
  const { site } = loadSite(existingSiteFile(config));
  const rows = matchPoints(site.policy.points, glob).map((point) => rowOf(site, point));
  await write(stringify(rows, { header: true, escape_formulas: true, cast: { boolean: String } }));
}

function rowOf({ policy, scada }: Site, { id, device, name, type, unit, values, maxAgeMs }: Point): object {
  const limit = policy.limits.get(id);
  const { json, sparkplug, siteId } = scada ?? {};
  return {
    point: id,
    device,
    name,
    type,
    unit,
    max_age_s: maxAgeMs / 1000,
    deadband: scada?.exceptions?.deadbands.get(id),
    scada_may_write: limit?.writers.includes('scada') ?? false,
    kind: limit?.kind,
    min: limit?.min,
    max: limit?.max,
    max_step: limit?.max_step,
    values: (limit?.values ?? values)?.join(' | '),
    default_hold_s: limit?.kind === 'setpoint' ? limit.default_hold / 1000 : undefined,
    fallback: limit?.fallback,
    json_topic: json && `${json.prefix}/${siteId}/telemetry/${device}`,
    sparkplug_topic: sparkplug && topicOf(sparkplug, 'DDATA', device),
    sparkplug_datatype: sparkplug && POINT_TYPES[type],
    sparkplug_control: sparkplug && limit && controlFolder(id),
  };
}
