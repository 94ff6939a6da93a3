// What stands around every view: the site's name and state, the halt switch, and the way to the other views.
import type { VNode } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';
import type { SiteStatus } from '../routes.ts';
import { Notices } from './action.tsx';
import { count, dateTime } from './format.ts';
import { HaltSwitch } from './halt.tsx';
import { Badge, Empty, Link } from './parts.tsx';
import { useAddress } from './place.ts';
import { LIVE_MS, usePoll } from './poll.ts';
import { StatusContext } from './site.ts';
import { setToken } from './token.ts';
import { VIEWS, type View } from './views.ts';

const HEALTH = { ok: 'good', degraded: 'warn', failing: 'bad' } as const;

export function Frame({ hasDaemon }: { hasDaemon: boolean }): VNode {
  const { data: status, problem } = usePoll<SiteStatus>(hasDaemon ? '/dashboard/status' : undefined, LIVE_MS);
  const views = VIEWS.filter(({ needsDaemon }) => hasDaemon || !needsDaemon);
  const { pathname } = useAddress();
  const view = views.find(({ path }) => pathname.replace(/\/$/, '') === `/dashboard${path}`) ?? views[0];
  const title = [problem && 'NOT LIVE', view?.title, status?.site, 'gridwarden'].filter(Boolean).join(' · ');
  useEffect(() => {
    document.title = title;
  }, [title]);
  const waiting: Record<string, number | undefined> = {
    Live: status?.alarms.filter(({ acknowledged_by }) => acknowledged_by === null).length,
    Decisions: status?.pending.length,
  };
  return (
    <StatusContext.Provider value={status}>
      <header class="top">
        <div class="bar">
          <img src="/dashboard/icon.svg" alt="" width="26" height="26" />
          <h1>{status?.site ?? 'gridwarden'}</h1>
          <div class={problem ? 'row state old' : 'row state'}>
            {status && <State status={status} />}
            {!hasDaemon && <Badge tone="simulated">Simulated</Badge>}
          </div>
          {(status || problem) && (
            <HaltSwitch isHalted={status?.halted === true} mayResume={status?.is_for_people === true} />
          )}
        </div>
        <nav class="bar">
          {views.map(({ path, title }) => (
            <Link key={path} to={path} isCurrent={path === view?.path}>
              {title}
              {Boolean(waiting[title]) && <span class="count">{waiting[title]}</span>}
            </Link>
          ))}
        </nav>
      </header>
      {problem && (
        <p class="banner" role="alert">
          <strong>Not live.</strong> No status from the daemon ({problem}).
          {status && ` What you see is from ${dateTime(status.time, status.timezone)}.`}
        </p>
      )}
      {status?.halted && !problem && (
        <p class="banner" role="alert">
          <strong>Halted.</strong> Every writer but the protections is refused
          {status.is_for_people ? '.' : ', until “gridwarden resume” is run on the gateway.'}
        </p>
      )}
      <main class={problem ? 'stack old' : 'stack'}>
        {view && (status || !view.needsDaemon) ? <Guarded key={view.path} view={view} /> : <Empty>Loading…</Empty>}
      </main>
      <footer>
        <button type="button" class="link" onClick={() => setToken(null)}>
          Sign out
        </button>
      </footer>
      <Notices />
    </StatusContext.Provider>
  );
}

function State({ status: { mode, in_shadow, simulated, health, time, timezone } }: { status: SiteStatus }): VNode {
  return (
    <>
      {simulated && <Badge tone="simulated">Simulated</Badge>}
      <Badge tone={mode === 'live' ? 'info' : 'warn'}>{mode === 'live' ? 'Live mode' : 'Shadow mode'}</Badge>
      {mode === 'live' && in_shadow > 0 && <Badge tone="warn">{count(in_shadow, 'point')} in shadow</Badge>}
      <Link to="/reliability">
        <Badge tone={HEALTH[health.status]}>Health {health.status}</Badge>
      </Link>
      <time class="muted">
        {dateTime(time, timezone)} {timezone}
      </time>
    </>
  );
}

/** A view that fails must not take the halt switch with it. */
function Guarded({ view: { Content } }: { view: View }): VNode {
  const [error] = useErrorBoundary((cause) => reportError(cause));
  return error ? <p class="note bad">This view has failed: {messageOf(error)}</p> : <Content />;
}
