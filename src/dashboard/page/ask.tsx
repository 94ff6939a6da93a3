import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Conclusion } from '../../ask/desk.ts';
import { messageOf } from '../../core/errors.ts';
import type { RunEvent } from '../../core/events.ts';
import { follow, post, url } from './api.ts';
import { words } from './format.ts';
import { Badge, Card, Empty } from './parts.tsx';
import { refresh } from './poll.ts';

const TURNS_KEPT = 20;

/** It is under way until it has an `answer` or an `error`. */
type Turn = { text: string; steps: RunEvent[]; answer?: string; conclusion?: Conclusion; error?: string };

export function Ask(): VNode {
  const [turns, setTurns] = useState<Turn[]>([]);
  const [conversation] = useState(() => `dashboard ${Math.random()}`);
  const leaving = useRef(new AbortController());
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => () => leaving.current.abort(), []);
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [turns]);
  const last = turns.at(-1);
  const isBusy = last !== undefined && last.answer === undefined && last.error === undefined;
  const confirmation = last?.conclusion?.confirmation;

  async function take(text: string, start: () => Promise<AsyncIterable<RunEvent> | RunEvent[]>): Promise<void> {
    let turn: Turn = { text, steps: [] };
    const show = (news: Partial<Turn>): void => {
      turn = { ...turn, ...news };
      setTurns([...turns.slice(1 - TURNS_KEPT), turn]);
    };
    show({});
    try {
      for await (const event of await start()) {
        if (event.type === 'error') throw new Error(event.content);
        if (event.type === 'final_answer') show({ answer: event.content, conclusion: event.data as Conclusion });
        else if (event.type !== 'agent_new_run') show({ steps: [...turn.steps, event] });
      }
      if (turn.answer === undefined) throw new Error('the daemon stopped before it had answered');
    } catch (error) {
      show({ error: messageOf(error) });
    }
    refresh();
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const text = String(new FormData(form).get('text')).trim();
    if (text === '' || isBusy) return;
    form.reset();
    void take(text, () => follow('/ask', leaving.current.signal, { text, conversation }));
  }
  const confirm = (): Promise<void> => take('Go ahead', () => post(url`/ask/${confirmation ?? ''}/confirm`));
  const decline = (): void => setTurns([...turns, { text: 'Cancel', steps: [], answer: 'Nothing was written.' }]);

  return (
    <Card title="Ask">
      <div ref={box} class="talk stack" aria-live="polite">
        {turns.length === 0 && (
          <Empty>
            Ask about the site in plain words, such as “any alarms?”, or ask for a change. A change is shown first, and
            is written only when you confirm it.
          </Empty>
        )}
        {turns.map((turn, index) => (
          <Exchange key={index} turn={turn} />
        ))}
        {confirmation && (
          <div class="row">
            <button type="button" class="primary" onClick={confirm}>
              Go ahead
            </button>
            <button type="button" onClick={decline}>
              Cancel
            </button>
          </div>
        )}
      </div>
      <form class="row prompt" onSubmit={submit}>
        <input
          name="text"
          aria-label="Request"
          placeholder="A question or a change"
          maxLength={400}
          autocomplete="off"
        />
        <button type="submit" class="primary" disabled={isBusy}>
          Ask
        </button>
      </form>
    </Card>
  );
}

function Exchange({ turn: { text, steps, answer, conclusion, error } }: { turn: Turn }): VNode {
  const isOver = answer !== undefined || error !== undefined;
  const status = conclusion?.status;
  return (
    <>
      <p class="asked">{text}</p>
      {(steps.length > 0 || !isOver) && (
        <details class="muted" open={!isOver}>
          <summary>{isOver ? 'How it was worked out' : 'Working…'}</summary>
          <pre>{steps.map(({ content }) => content).join('\n')}</pre>
        </details>
      )}
      {answer !== undefined && <pre class="answer">{answer}</pre>}
      {error !== undefined && <p class="note bad">{error}</p>}
      {(conclusion?.notice || (status && status !== 'answered')) && (
        <small class="muted">
          {status && status !== 'answered' && <Badge tone={status === 'done' ? 'good' : 'warn'}>{words(status)}</Badge>}{' '}
          {conclusion?.notice}
        </small>
      )}
    </>
  );
}
