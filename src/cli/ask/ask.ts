import { createInterface } from 'node:readline/promises';
import type { Conclusion } from '../../ask/desk.ts';
import { Failure } from '../../core/errors.ts';
import type { Language, RunEvent } from '../../core/events.ts';
import { printable } from '../../core/text.ts';
import { connect, loginName } from '../connection.ts';
import { print, printJson, type SiteOptions } from '../output.ts';

type AskOptions = SiteOptions & { yes?: boolean; conversation?: string; language?: Language };

export async function ask(text: string, options: AskOptions): Promise<void> {
  const daemon = connect(options);
  const user = loginName();
  // A script's requests stand alone, so that none is changed by what happened to run before it.
  const { language, conversation = process.stdin.isTTY ? `shell ${process.ppid}` : undefined } = options;
  let conclusion = await show(await daemon.follow<RunEvent>('/ask', { text, conversation, language, user }), options);
  if (conclusion.confirmation && (options.yes || (await isConfirmed(options)))) {
    conclusion = await show(
      await daemon.post<RunEvent[]>(`/ask/${conclusion.confirmation}/confirm`, { user }),
      options,
    );
  }
  process.exitCode = conclusion.status === 'answered' || conclusion.status === 'done' ? 0 : 1;
}

async function show(events: AsyncIterable<RunEvent> | RunEvent[], { json }: AskOptions): Promise<Conclusion> {
  for await (const event of events) {
    const { type, content, data } = event;
    if (json) printJson(event);
    else if (Object(data).warming_up) console.error(content);
    if (type === 'error') throw new Failure(content);
    if (type !== 'final_answer') continue;
    const conclusion = data as Conclusion;
    if (conclusion.notice && !json) console.error(printable(conclusion.notice));
    if (!json) print(...content.split('\n'));
    return conclusion;
  }
  throw new Failure('the daemon stopped before it had answered');
}

async function isConfirmed({ json }: AskOptions): Promise<boolean> {
  if (!process.stdin.isTTY || json) {
    console.error('NOT WRITTEN: to carry it out, ask again with --yes.');
    return false;
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D reject the question.
  const reply = await terminal.question('Go ahead? [y/N] ').catch(() => '');
  terminal.close();
  const isYes = /^(?:y|yes|是|好)$/i.test(reply.trim());
  if (!isYes) console.error('NOT WRITTEN.');
  return isYes;
}
