import type { PointId, Value } from '../core/point.ts';
import type { Reading } from '../core/sample.ts';

export type ExceptionRules = { heartbeatMs: number; deadbands: ReadonlyMap<PointId, number> };

/** `fault` is why the point has no good value. */
type Reported = { value?: Value; fault?: string; at: number; deadband: number };

/** Reporting by exception. A value is held against the last one that was reported, so a slow drift shows too. */
export class Exceptions {
  readonly #rules: ExceptionRules;
  readonly #reported = new Map<string, Map<string, Reported>>();

  constructor(rules: ExceptionRules) {
    this.#rules = rules;
  }

  /** The names of the points that are news. */
  pick(device: string, { at: { mono }, values, bad, stale }: Reading): string[] {
    const reported = this.#reported.get(device) ?? new Map<string, Reported>();
    this.#reported.set(device, reported);
    const names: string[] = [];
    const consider = (name: string, value?: Value, fault?: string): void => {
      const last = reported.get(name);
      if (last && mono - last.at < this.#rules.heartbeatMs && last.fault === fault && isNear(last, value)) return;
      const deadband = last?.deadband ?? this.#rules.deadbands.get(`${device}.${name}`) ?? 0;
      reported.set(name, { value, fault, at: mono, deadband });
      names.push(name);
    };
    for (const name in values) consider(name, values[name]);
    for (const name in bad) consider(name, undefined, bad[name]);
    for (const name in stale) consider(name, undefined, 'stale');
    return names;
  }
}

function isNear({ value: last, deadband }: Reported, value: Value | undefined): boolean {
  return last === value || (typeof last === 'number' && typeof value === 'number' && Math.abs(value - last) < deadband);
}
