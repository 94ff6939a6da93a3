import type { VNode } from 'preact';
import type { Overview, RunLine } from '../../simulation/overview.ts';
import { url } from './api.ts';
import { count, dateTime } from './format.ts';
import { Card, Empty, Link, Loaded, Table } from './parts.tsx';
import { useQuery } from './place.ts';
import { usePoll } from './poll.ts';
import { Activity, Warnings } from './simulation-activity.tsx';
import { Charts } from './simulation-charts.tsx';
import { Comparison } from './simulation-comparison.tsx';
import { Heading, Labels, periodOf } from './simulation-heading.tsx';
import './simulations.css';

/** Newest first. */
type Kept = { folder: string; runs: RunLine[] };

const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** It follows the newest run, until one is chosen. */
export function Simulations(): VNode {
  const kept = usePoll<Kept>('/dashboard/simulations', 2000);
  const [chosen] = useQuery('run');
  return (
    <Loaded from={kept}>
      {({ folder, runs }) =>
        runs[0] ? (
          <>
            <Run id={chosen || runs[0].run_id} runs={runs} />
            <Card title="Kept runs" tools={chosen && <Link to="/simulations">Follow the newest</Link>}>
              <RunList runs={runs} shown={chosen || runs[0].run_id} />
            </Card>
          </>
        ) : (
          <Card title="No runs yet">
            <Empty>
              Runs that are kept in <code>{folder}</code> show here as they go. To start one:
            </Empty>
            <code>gridwarden simulate run --data-dir {folder.replace(/\/simulations$/, '')}</code>
          </Card>
        )
      }
    </Loaded>
  );
}

function Run({ id, runs }: { id: string; runs: RunLine[] }): VNode {
  const [against] = useQuery('against');
  const isRunning = runs.some(({ status }) => status === 'running');
  const polled = usePoll<Overview>(url`/dashboard/simulations/${id}?against=${against}`, isRunning ? 1000 : 10_000);
  return (
    <Loaded from={polled}>
      {(overview) => (
        <>
          <Heading overview={overview} />
          <Comparison overview={overview} runs={runs} />
          <Charts key={id} overview={overview} />
          {overview.run.controller !== 'baseline' && <Activity overview={overview} />}
          <Card title="EnergyPlus's warnings">
            <Warnings overview={overview} />
          </Card>
        </>
      )}
    </Loaded>
  );
}

function RunLink({ id, isCurrent }: { id: string; isCurrent?: boolean }): VNode {
  return (
    <span class="run-link">
      <Link to={url`/simulations?run=${id}`} isCurrent={isCurrent}>
        {id}
      </Link>
    </span>
  );
}

function RunList({ runs, shown }: { runs: RunLine[]; shown: string }): VNode {
  return (
    <Table
      stacked
      rows={runs}
      columns={[
        ['Run', ({ run_id }) => <RunLink id={run_id} isCurrent={run_id === shown} />],
        ['State', (run) => <Labels run={run} />],
        ['Started', ({ started_at }) => <time>{dateTime(started_at, BROWSER_ZONE).slice(0, 16)}</time>],
        ['Model', ({ model }) => <span class="file">{model}</span>],
        ['Period', (run) => <time>{periodOf(run)}</time>],
      ]}
    />
  );
}

/** For the Reliability view: what EnergyPlus said of the newest run. */
export function SimulationWarnings(): VNode | null {
  const runs = usePoll<Kept>('/dashboard/simulations', 30_000).data?.runs ?? [];
  const id = runs[0]?.run_id;
  const polled = usePoll<Overview>(id && url`/dashboard/simulations/${id}`, 30_000);
  if (id === undefined) return null;
  return (
    <Card title="EnergyPlus's warnings" tools={<RunLink id={id} />}>
      <Empty>Of the newest of {count(runs.length, 'simulated run')}.</Empty>
      <Loaded from={polled}>{(overview) => <Warnings overview={overview} />}</Loaded>
    </Card>
  );
}
