import type { ProbeContext } from '../../src/core/driver.ts';
import type { BusPool } from './pool.ts';
import { read } from './probe-read.ts';
import { parseRequest } from './probe-request.ts';
import { scan } from './probe-scan.ts';
import { trace } from './probe-trace.ts';
import type { DeviceSettings } from './settings.ts';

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
