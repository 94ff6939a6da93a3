import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { AgentLogLine } from '../../core/events.ts';
import { follow, get, url } from './api.ts';
import { Badge, Card, Choice, Empty } from './parts.tsx';
import { useQuery } from './place.ts';
import { useSite } from './site.ts';

const LINES_KEPT = 200;
const RETRY_MS = 3000;
const TONES: Record<string, string> = { trace: 'plain', debug: 'plain', warn: 'warn', error: 'bad' };

/** The agent that the address names, or else the first. */
export function useChosenAgent(): [id: string | undefined, choice: VNode | false] {
  const ids = useSite().agents.map(({ agent_id }) => agent_id);
  const [asked, choose] = useQuery('agent');
  const id = ids.includes(asked) ? asked : ids[0];
  return [id, id !== undefined && <Choice label="Agent" options={ids} value={id} onChange={choose} />];
}

export function AgentLog(): VNode {
  const { clock } = useSite();
  const [id = '', choice] = useChosenAgent();
  const [level, setLevel] = useState('info');
  const { lines, isOpen } = useLog(url`/agents/${id}/logs?level=${level}`);
  const box = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [lines]);
  function noteScroll(): void {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = box.current ?? {};
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < 20;
  }
  const tools = (
    <>
      {!isOpen && <Badge tone="warn">connecting</Badge>}
      {choice}
      <Choice label="Least level" options={['debug', 'info', 'warn']} value={level} onChange={setLevel} />
    </>
  );
  return (
    <Card title="Live log" tools={tools}>
      <div ref={box} class="log" role="log" onScroll={noteScroll}>
        {lines.length === 0 && isOpen && <Empty>No lines at this level yet.</Empty>}
        {lines.map(({ time, level, message }, index) => (
          <p key={index} class={TONES[level]}>
            <time class="muted">{clock(time)}</time>
            <span>{message}</span>
          </p>
        ))}
      </div>
    </Card>
  );
}

/** A hidden tab lets its stream go: a browser has six connections to a host for all its tabs, and a halt needs one. */
function useLog(path: string): { lines: AgentLogLine[]; isOpen: boolean } {
  const [log, setLog] = useState({ path, lines: [] as AgentLogLine[], isOpen: false });
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const end = new AbortController();
    const { signal } = end;
    const again = (): void => setAttempt(attempt + 1);
    document.addEventListener('visibilitychange', again, { signal });
    async function read(): Promise<void> {
      // The stream opens first, so no line falls between the two. One that is in both is shown once.
      const news = await follow<AgentLogLine>(path, signal);
      let lines = await get<AgentLogLine[]>(`${path}&limit=${LINES_KEPT}`);
      const past = new Set(lines.map((line) => JSON.stringify(line)));
      signal.throwIfAborted();
      setLog({ path, lines, isOpen: true });
      for await (const line of news) {
        if (past.delete(JSON.stringify(line))) continue;
        lines = [...lines.slice(1 - LINES_KEPT), line];
        setLog({ path, lines, isOpen: true });
      }
    }
    function retry(): void {
      if (signal.aborted) return;
      setLog((old) => ({ ...old, isOpen: false }));
      setTimeout(() => signal.aborted || again(), RETRY_MS);
    }
    if (!document.hidden) read().then(retry, retry);
    return () => end.abort();
  }, [path, attempt]);
  return log.path === path ? log : { lines: [], isOpen: false };
}
