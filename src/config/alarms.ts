import picomatch from 'picomatch';
import type { AlarmRule } from '../control/alarms.ts';
import type { Problem } from '../core/suggest.ts';
import { faultsAt, type Points, readCondition, unknownPoint } from './conditions.ts';
import type { SiteDocument } from './schema.ts';

export function readAlarms(document: SiteDocument, points: Points, problems: Problem[]): Map<string, AlarmRule> {
  const rules = new Map<string, AlarmRule>();
  for (const [name, rule] of Object.entries(document.alarms)) {
    const fault = faultsAt(['alarms', name], problems);
    const { stale, point, is, above, below } = rule;
    if (
      (stale === undefined) === (point === undefined) ||
      (stale !== undefined && (is ?? above ?? below) !== undefined)
    ) {
      fault([], 'an alarm has either a "point" with its test, or "stale"');
    } else if (stale === undefined) {
      rules.set(name, { ...readCondition(rule, document, points, fault), stalePoints: [] });
    } else {
      const isMatch = picomatch(stale || ' ');
      const stalePoints = [...points.keys()].filter((id) => isMatch(id));
      if (stalePoints.length === 0) fault(['stale'], unknownPoint(stale, points));
      rules.set(name, { ...rule, stalePoints });
    }
  }
  return rules;
}
