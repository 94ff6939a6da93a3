import { shippedProfiles } from '../../config/profiles.ts';
import { print, printJson, table } from '../output.ts';

export function listProfiles({ json }: { json?: boolean }): void {
  const profiles = shippedProfiles().map(({ name, driver, description, source, settings }) => ({
    name,
    driver,
    description,
    source,
    points: Object.keys(settings.points ?? {}).length,
  }));
  const rows = profiles.map(({ name, driver, points, description }) => [name, driver, String(points), description]);
  if (json) printJson(profiles);
  else print(...table([['PROFILE', 'DRIVER', 'POINTS', 'DESCRIPTION'], ...rows]));
}
