import type { Reloaded } from '../api/views.ts';
import { Failure } from '../core/errors.ts';
import { connect, loginName, NotRunning } from './connection.ts';
import { print, printJson, type SiteOptions } from './output.ts';

export async function reload(options: SiteOptions): Promise<void> {
  try {
    const result = await connect(options).post<Reloaded>('/reload', { user: loginName() });
    if (options.json) printJson(result);
    else print(...result.warnings.map((warning) => `warning: ${warning}`), `Reloaded: ${result.summary}.`);
  } catch (error) {
    if (error instanceof Failure && !(error instanceof NotRunning))
      error.message += '\nThe old site file stays in force.';
    throw error;
  }
}
