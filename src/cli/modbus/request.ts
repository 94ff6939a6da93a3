import { resolve } from 'node:path';
import { DAY, parseDuration } from '../../core/duration.ts';
import { InvalidInput } from '../../core/errors.ts';
import type { SiteOptions } from '../output.ts';
import { probe } from '../probe.ts';

export type BusOptions = SiteOptions & { serial?: string; rtuOverTcp?: string; stopBits?: number; for?: string };

/** Hands the flags to the driver, which checks them. */
export function probeModbus<Result>(
  action: string,
  device: string | undefined,
  options: BusOptions,
): AsyncGenerator<Result> {
  const { config: _config, json: _json, for: span, rtuOverTcp, stopBits, serial, ...flags } = options;
  const forMs = parseDuration(span ?? '');
  if (forMs && forMs > 7 * DAY) throw new InvalidInput('--for: must be from 1ms to 7d');
  // The daemon has another working folder.
  const path = serial === undefined ? undefined : resolve(serial);
  const request = { action, device, ...flags, serial: path, rtu_over_tcp: rtuOverTcp, stop_bits: stopBits };
  return probe<Result>('modbus', request, options, forMs);
}
