import type { Tool } from '../tool.ts';
import { explainPoints, listChanges, readLimits } from './control.ts';
import { compareValues, rankPoints, readValues } from './figures.ts';
import { listAlarms, listHolds, listNames, siteStatus } from './overview.ts';
import { checkComfort, explainZone } from './zones.ts';

/** By name, so that a caller can have each one's types. */
export const SITE_TOOLS = {
  read_values: readValues,
  compare_values: compareValues,
  rank_points: rankPoints,
  explain_zone: explainZone,
  check_comfort: checkComfort,
  explain_points: explainPoints,
  read_limits: readLimits,
  list_changes: listChanges,
  list_alarms: listAlarms,
  list_holds: listHolds,
  site_status: siteStatus,
  list_names: listNames,
};

export const siteTools: readonly Tool[] = Object.values(SITE_TOOLS);
