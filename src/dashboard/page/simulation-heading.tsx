// What a run is, and how far it has come.
import type { VNode } from 'preact';
import type { Overview, RunLine } from '../../simulation/overview.ts';
import { STAGES } from '../../simulation/stages.ts';
import { MISSING } from './format.ts';
import { Badge, Card } from './parts.tsx';

const TONES = { running: 'info', failed: 'bad', stopped: 'warn' } as const;

export function periodOf({ from, to }: RunLine): string {
  return from ? `${from} to ${to}` : MISSING;
}

export function Labels({ run: { status, replay_of } }: { run: RunLine }): VNode {
  return (
    <div class="row">
      <Badge tone="simulated">Simulated</Badge>
      {replay_of !== undefined && <Badge tone="simulated">Replayed</Badge>}
      {status === 'completed' ? (
        <Badge tone="good">Completed</Badge>
      ) : (
        <Badge tone={TONES[status]}>Incomplete: {status}</Badge>
      )}
    </div>
  );
}

export function Heading({ overview }: { overview: Overview }): VNode {
  const { run, conditions, error } = overview;
  return (
    <Card title={`Run ${run.run_id}`} tools={<Labels run={run} />}>
      <dl class="run-facts">
        <Fact name="Controller">{run.controller}</Fact>
        <Fact name="Period">{periodOf(run)}</Fact>
        <Fact name="Model">{run.model}</Fact>
        <Fact name="Weather">{run.weather}</Fact>
      </dl>
      {conditions.map((condition) => (
        <p key={condition} class="muted file">
          {condition}
        </p>
      ))}
      {run.status !== 'completed' && <Progress overview={overview} />}
      {error !== undefined && <p class={`note run-error ${run.status === 'failed' ? 'bad' : 'warn'}`}>{error}</p>}
    </Card>
  );
}

function Fact({ name, children }: { name: string; children: string }): VNode {
  return (
    <div>
      <dt class="muted">{name}</dt>
      <dd class="file">{children}</dd>
    </div>
  );
}

function Progress({ overview: { run, progress } }: { overview: Overview }): VNode | null {
  const isRunning = run.status === 'running';
  if (!progress && !isRunning) return null;
  const steps = progress && `step ${progress.step.toLocaleString('en')} of ${progress.steps.toLocaleString('en')}`;
  const text = progress ? `${STAGES[progress.stage]}: ${steps}` : 'EnergyPlus is sizing and warming up the building';
  return (
    <label class={isRunning ? 'run-progress' : 'run-progress ended'}>
      {isRunning ? text : `Last heard of. ${text}`}
      <progress value={progress?.step ?? 0} max={progress?.steps ?? 1} />
    </label>
  );
}
