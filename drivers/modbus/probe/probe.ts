import type { ProbeContext } from '../../../src/core/driver.ts';
import type { DeviceSettings } from '../settings.ts';
import type { BusPool } from '../wire/pool.ts';
import { read } from './read.ts';
import { parseRequest } from './request.ts';
import { scan } from './scan.ts';
import { trace } from './trace.ts';

export async function* probe(
  pool: BusPool,
  typed: unknown,
  context: ProbeContext<DeviceSettings>,
): AsyncGenerator<object> {
  const request = parseRequest(typed);
  if (request.action === 'scan') yield* scan(pool, request, context);
  else if (request.action === 'trace') yield* trace(pool, request, context);
  else yield await read(pool, request, context);
}
