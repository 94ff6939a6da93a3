import type { Point, Value } from '../../core/point.ts';
import type { Snapshot } from '../../core/sample.ts';
import type { Telemetry } from '../../core/telemetry.ts';
import type { Aliases } from './aliases.ts';
import { POINT_TYPES } from './names.ts';
import { DATATYPES, type Metric, type Properties, withValue } from './payload.ts';

export type Described = Pick<Point, 'id' | 'device' | 'name' | 'type' | 'unit'>;
type Slot = Described & { alias: number; isShownBad: boolean };

const QUALITY = { good: 192, bad: 0, stale: 500 };
const GOOD = propertiesOf(undefined);

/** One device's points as metrics. */
export class DeviceMetrics {
  readonly #slots: Map<string, Slot>;

  constructor(points: readonly Described[], aliases: Aliases) {
    this.#slots = new Map(
      points.map((point) => [point.name, { ...point, alias: aliases.of(point.id), isShownBad: false }]),
    );
  }

  birth(snapshot: Snapshot): Metric[] {
    const metrics = [...this.#slots.values()].map((slot) => {
      const { id, name, alias, type, unit } = slot;
      const sample = snapshot.sample(id);
      // During a reload the reading may still be that of the point's former type.
      const isGood = sample.quality === 'good' && typeof sample.value === type;
      const fault = sample.quality === 'bad' ? sample.reason : sample.quality === 'stale' ? 'stale' : 'no_data';
      const timestamp = Math.round((isGood ? sample.at : snapshot.now).wall);
      const properties = propertiesOf(isGood ? undefined : fault, unit);
      slot.isShownBad = !isGood;
      const metric = { name, alias, timestamp, datatype: DATATYPES[POINT_TYPES[type]], properties };
      return withValue(metric, POINT_TYPES[type], isGood ? sample.value : null);
    });
    return metrics.sort((a, b) => a.timestamp - b.timestamp);
  }

  /** `onUnborn` gets each name that the birth does not have, or has with another type. */
  data({ at, values, bad }: Telemetry, isHistorical: boolean, onUnborn: (name: string) => void): Metric[] {
    const metrics: Metric[] = [];
    const add = (name: string, value: Value | null, fault?: string): void => {
      const slot = this.#slots.get(name);
      if (!slot || (value !== null && typeof value !== slot.type)) {
        onUnborn(name);
        return;
      }
      // A metric with no quality is good, but a host may keep the last one that it was told.
      const properties = fault ? propertiesOf(fault) : slot.isShownBad ? GOOD : undefined;
      if (!isHistorical) slot.isShownBad = fault !== undefined;
      const metric = { alias: slot.alias, timestamp: at, isHistorical: isHistorical || undefined, properties };
      metrics.push(withValue(metric, POINT_TYPES[slot.type], value));
    };
    for (const name in values) add(name, values[name] as Value);
    for (const name in bad) add(name, null, bad[name]);
    return metrics;
  }
}

function propertiesOf(fault: string | undefined, unit?: string): Properties {
  const quality = fault === undefined ? QUALITY.good : fault === 'stale' ? QUALITY.stale : QUALITY.bad;
  const texts = Object.entries({ reason: fault, engUnit: unit }).filter(([, text]) => text !== undefined);
  return {
    keys: ['Quality', ...texts.map(([key]) => key)],
    values: [
      { type: DATATYPES.Int32, int: quality },
      ...texts.map(([, string]) => ({ type: DATATYPES.String, string })),
    ],
  };
}
