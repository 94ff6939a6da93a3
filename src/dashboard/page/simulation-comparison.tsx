import type { VNode } from 'preact';
import type { FigureRow, Overview, RunLine } from '../../simulation/overview.ts';
import { MISSING } from './format.ts';
import { Badge, Card, type Column, Empty, Figure, Table } from './parts.tsx';
import { useQuery } from './place.ts';

const HEADLINES = ['electricity_kwh', 'hvac_kwh', 'peak_kw', 'comfort_percent', 'humidity_percent', 'outdoor_air_m3'];

function shown(value: number | null, { decimals, unit }: FigureRow): string {
  if (value === null) return MISSING;
  const digits = unit === '' ? decimals : Math.min(value < 1000 ? 1 : 0, decimals);
  const number = value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return `${number}\u00a0${unit}`.trim();
}

export function Comparison({ overview, runs }: { overview: Overview; runs: RunLine[] }): VNode {
  const { run, reference, obstacles, caveats, figures } = overview;
  const [against, setAgainst] = useQuery('against');
  const others = runs.filter(({ run_id, status }) => run_id !== run.run_id && status === 'completed');
  const isCompared = reference !== undefined && obstacles.length === 0;
  const usual = run.controller === 'baseline' ? 'On its own' : 'Against its baseline';
  const tools = (
    <>
      {reference && !isCompared && <Badge tone="bad">Not comparable</Badge>}
      {isCompared && figures.length > 0 && <Badge tone="good">Comparable</Badge>}
      {others.length > 0 && (
        <select aria-label="Compare with" value={against} onChange={(event) => setAgainst(event.currentTarget.value)}>
          <option value="">{against === '' && !reference ? 'Compare with…' : usual}</option>
          {others.map(({ run_id }) => (
            <option key={run_id} value={run_id}>
              Against {run_id}
            </option>
          ))}
        </select>
      )}
    </>
  );
  return (
    <Card title={reference ? `Against ${reference.run_id}` : 'Results'} tools={tools}>
      {obstacles.length > 0 && (
        <div class="note bad file">
          <strong>These two cannot be compared.</strong>
          {obstacles.map((obstacle) => (
            <p key={obstacle}>{obstacle}</p>
          ))}
        </div>
      )}
      {!reference && run.controller !== 'baseline' && run.status === 'completed' && (
        <Empty>
          No baseline of this model, weather and period is kept. To get one, use <code>--controller baseline</code>.
        </Empty>
      )}
      {figures.length === 0 ? (
        <Empty>
          {run.status === 'running' ? 'Figures come when the run has ended.' : 'A run that did not end has no figures.'}
        </Empty>
      ) : (
        <Figures figures={figures} id={run.run_id} reference={isCompared ? reference.run_id : undefined} />
      )}
      {caveats.map((caveat) => (
        <p key={caveat} class="note warn file">
          {caveat}
        </p>
      ))}
    </Card>
  );
}

function Figures({ figures, id, reference }: { figures: FigureRow[]; id: string; reference?: string }): VNode {
  const columns: Column<FigureRow>[] = [
    // A label that starts with a space is a part of the one before.
    ['Figure', ({ label }) => <span class={label.startsWith(' ') ? 'part' : ''}>{label.trim()}</span>],
    [id, (row) => shown(row.value, row), 'number'],
  ];
  if (reference) {
    columns.splice(1, 0, [reference, (row) => shown(row.reference, row), 'number']);
    columns.push(['Change', ({ change }) => change, 'number']);
  }
  return (
    <>
      <div class="figures">
        {figures
          .filter(({ key }) => HEADLINES.includes(key))
          .map((row) => (
            <Figure key={row.key} label={row.label} value={shown(row.value, row)}>
              {reference && `${row.change ?? ''} vs ${shown(row.reference, row)}`}
            </Figure>
          ))}
      </div>
      <details class="run-figures">
        <summary>All figures</summary>
        <Table rows={figures} columns={columns} />
      </details>
    </>
  );
}
