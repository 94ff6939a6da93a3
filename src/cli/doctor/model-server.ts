import type { Diagnosis } from '../../core/driver.ts';
import { causeOf } from '../../core/errors.ts';
import { type Server, send } from '../../inference/chat-request.ts';

const WAIT_MS = 5000;

export async function checkModelServer(subject: string, server: Server): Promise<Diagnosis> {
  try {
    await (await send(server, '/models', AbortSignal.timeout(WAIT_MS))).body?.cancel();
    return { subject, status: 'ok', message: `${server.url} answers` };
  } catch (error) {
    return { subject, status: 'warn', message: `${server.url}: ${causeOf(error)}`, fix: 'start it, or mend its "url"' };
  }
}
