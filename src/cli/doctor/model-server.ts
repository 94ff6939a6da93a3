import type { Diagnosis } from '../../core/driver.ts';
import { causeOf } from '../../core/errors.ts';
import { chat, type Server } from '../../inference/chat-request.ts';

/** It asks for one token, because a server may list its models to a wrong key, or lack the one that is named. */
export async function checkModelServer(
  subject: string,
  alias: Server & { model: string; timeout: number },
): Promise<Diagnosis> {
  const { url, model, timeout } = alias;
  try {
    await chat(
      alias,
      { model, messages: [{ role: 'user', content: 'Hi' }], max_tokens: 1 },
      AbortSignal.timeout(timeout),
    );
    return { subject, status: 'ok', message: `${model} at ${url} answers` };
  } catch (error) {
    const fix = 'start the server, or mend the alias in the site file';
    return { subject, status: 'warn', message: `${url}: ${causeOf(error)}`, fix };
  }
}
