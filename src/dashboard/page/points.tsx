import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Explanation } from '../../api/views.ts';
import type { PointPage } from '../point-page.ts';
import { url } from './api.ts';
import { amount, between, count } from './format.ts';
import { PointChart, Quality, SpanChoice } from './history.tsx';
import { Card, Empty, Loaded, Pager, Table } from './parts.tsx';
import { useQuery } from './place.ts';
import { LIVE_MS, usePoll } from './poll.ts';
import { useSite } from './site.ts';

const TYPING_PAUSE_MS = 250;

/** The daemon searches and pages, so a site of thousands of points sends no more than a small one. */
export function Points(): VNode {
  const { devices } = useSite();
  const [chosen, choose] = useQuery('point');
  const [typed, setTyped] = useState('');
  const [{ search, notGood, page }, setQuery] = useState({ search: '', notGood: false, page: 0 });
  useEffect(() => {
    const timer = setTimeout(
      () => setQuery((old) => (old.search === typed ? old : { ...old, search: typed, page: 0 })),
      TYPING_PAUSE_MS,
    );
    return () => clearTimeout(timer);
  }, [typed]);
  const polled = usePoll<PointPage>(url`/dashboard/points?search=${search}&not_good=${notGood}&page=${page}`, LIVE_MS);
  const chart = useRef<HTMLDivElement>(null);
  const firstSeen = useRef<string | undefined>(undefined);
  firstSeen.current ??= polled.data?.points[0]?.id;
  const shown = chosen || firstSeen.current;
  const all = devices.reduce((sum, { points }) => sum + points, 0);
  const lacking = devices.reduce((sum, { points, good_points }) => sum + points - good_points, 0);

  function show(id: string): void {
    choose(id);
    chart.current?.scrollIntoView({ block: 'nearest' });
  }
  const tools = (
    <>
      <input
        type="search"
        aria-label="Search points"
        placeholder={`Search ${count(all, 'point')}`}
        maxLength={200}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <label class="row">
        <input type="checkbox" onChange={() => setQuery({ search, notGood: !notGood, page: 0 })} />
        Not good ({lacking})
      </label>
    </>
  );
  return (
    <div class="columns halves">
      <Card title="Points" tools={tools}>
        <Loaded from={polled}>
          {({ points, total, first, now, ...place }) => (
            <>
              <Table
                rows={points}
                keyOf={({ id }) => id}
                empty="No point matches."
                columns={[
                  [
                    'Point',
                    ({ id }) => (
                      <button type="button" class="link" aria-pressed={id === shown} onClick={() => show(id)}>
                        {id}
                      </button>
                    ),
                  ],
                  [
                    'Value',
                    ({ value, unit }) => (
                      <span class={typeof value === 'string' ? 'text' : ''}>{amount(value, unit)}</span>
                    ),
                    'number',
                  ],
                  ['Quality', (point) => <Quality point={point} />],
                  ['Age', ({ time }) => between(time, now), 'number'],
                ]}
              />
              <Pager {...place} onChange={(next) => setQuery({ search, notGood, page: next })}>
                {first + 1} to {first + points.length} of {total.toLocaleString('en')}
              </Pager>
            </>
          )}
        </Loaded>
      </Card>
      <div ref={chart} class="cell">
        <Card title="History" tools={<SpanChoice />}>
          {shown ? <PointChart key={shown} id={shown} /> : <Empty>No point is chosen.</Empty>}
          {shown && <Limit id={shown} />}
        </Card>
      </div>
    </div>
  );
}

function Limit({ id }: { id: string }): VNode | null {
  const { data } = usePoll<Explanation>(url`/points/${id}/explain`, 10_000);
  if (!data?.limit) return null;
  const { limit, unit, fallback, mode } = data;
  const facts = [
    limit.min !== null && limit.max !== null && `${amount(limit.min)} to ${amount(limit.max, unit)}`,
    limit.narrowed,
    limit.max_step !== null && `steps of at most ${amount(limit.max_step)}`,
    fallback !== null && `fallback ${fallback === 'restore' ? fallback : amount(fallback, unit)}`,
    `written by ${limit.writers.join(', ')}`,
    mode === 'shadow' && 'in shadow mode',
  ];
  return <p class="muted">Limit: {facts.filter(Boolean).join('; ')}.</p>;
}
