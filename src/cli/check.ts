import { existingSiteFile } from '../config/location.ts';
import { loadSite } from '../config/site.ts';
import { InvalidInput } from '../core/errors.ts';
import { plural } from '../core/text.ts';
import { print, printJson, type SiteOptions } from './output.ts';

export function check({ config, json }: SiteOptions): void {
  try {
    const file = existingSiteFile(config);
    const { site, warnings } = loadSite(file);
    const { mode, points, limits } = site.policy;
    const counts = { devices: site.devices.size, points: points.size, limits: limits.size, agents: site.agents.length };
    const summary = Object.entries(counts).map(([nouns, count]) => plural(count, nouns.slice(0, -1)));
    if (json) printJson({ valid: true, mode, ...counts, warnings });
    else
      print(
        ...warnings.map((warning) => `warning: ${warning}`),
        `${file} is valid: ${mode} mode, ${summary.join(', ')}`,
      );
  } catch (error) {
    if (json && error instanceof InvalidInput) printJson({ valid: false, errors: error.message.split('\n') });
    throw error;
  }
}
