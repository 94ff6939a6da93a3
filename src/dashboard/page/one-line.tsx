import type { VNode } from 'preact';
import type { Diagram, DiagramBranch, DiagramBus } from '../diagram.ts';
import { url } from './api.ts';
import { count, MISSING } from './format.ts';
import { CELL, layOut, type Spot } from './one-line-layout.ts';
import { Badge, Card, Empty, Loaded, Table } from './parts.tsx';
import { LIVE_MS, usePoll } from './poll.ts';

const MAX_BUSES_DRAWN = 300;

const stateOf = ({ closed }: DiagramBranch): string => (closed === null ? 'unknown' : closed ? 'closed' : 'open');

function marksOf({ switch: own }: DiagramBranch): string {
  const earth = own?.earthed === null ? 'earth unknown' : own?.earthed && 'earthed';
  return [own?.saw_fault && 'fault passed', earth].filter(Boolean).join(', ');
}

export function OneLine({ id }: { id: string }): VNode {
  const polled = usePoll<Diagram>(url`/dashboard/network?id=${id}`, LIVE_MS);
  return (
    <Card title={`Network ${id}`} tools={polled.data && !polled.problem && <Summary {...polled.data} />}>
      <Loaded from={polled}>
        {(diagram) => (
          <>
            {diagram.buses.length > MAX_BUSES_DRAWN ? <Switches {...diagram} /> : <Drawing {...diagram} />}
            <small class="muted">
              Blue is fed, grey is not, and amber is unknown, by the switches' states and the case file. Grey is no
              proof that a line is dead.
            </small>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Summary({ buses }: Diagram): VNode {
  const some = (tone: 'bad' | 'warn', text: string, test: (bus: DiagramBus) => boolean): VNode | false =>
    buses.some(test) && <Badge tone={tone}>{`${count(buses.filter(test).length, 'bus', 'buses')} ${text}`}</Badge>;
  return (
    <>
      {some('bad', 'held as faulted', ({ is_faulted }) => is_faulted)}
      {some('bad', 'not fed', ({ supply }) => supply === 'unfed')}
      {some('warn', 'of unknown supply', ({ supply }) => supply === 'unknown')}
      {buses.every(({ supply }) => supply === 'fed') && <Badge tone="good">All buses fed</Badge>}
    </>
  );
}

function Drawing(diagram: Diagram): VNode {
  const { buses, branches } = diagram;
  const { spots, wires, width, height } = layOut(diagram);
  // A switch stands at the `from` end, so behind an open one the line is still joined to its `to` bus.
  const lineOf = ({ to, closed }: DiagramBranch): string => `${buses[to]?.supply} ${closed ? '' : 'broken'}`;
  return (
    <div class="scroll one-line">
      <svg viewBox={`0 0 ${width} ${height}`} style={{ minWidth: `${width * 0.8}px`, maxWidth: `${width * 1.15}px` }}>
        <title>One-line diagram</title>
        {branches.map((branch, index) => (
          <path key={index} d={wires[index]?.path} class={lineOf(branch)} />
        ))}
        {buses.map((bus, index) => (
          <Bus key={bus.id} bus={bus} at={spots[index]} />
        ))}
        {branches.map(
          (branch, index) => branch.switch && <Switch key={index} branch={branch} at={wires[index]?.middle} />,
        )}
      </svg>
    </div>
  );
}

function Bus({ bus, at }: { bus: DiagramBus; at?: Spot }): VNode {
  const { id, supply, is_source, is_faulted, voltage_pu, load_mw, generators } = bus;
  const state = is_faulted ? 'faulted' : { fed: '', unfed: 'not fed', unknown: 'unknown' }[supply];
  const figures = [
    voltage_pu !== undefined && `${voltage_pu?.toFixed(3) ?? MISSING} pu`,
    load_mw !== undefined && `load ${load_mw?.toFixed(2) ?? MISSING} MW`,
  ];
  const made = generators.map(({ name, power_mw }) => `${name} ${power_mw?.toFixed(2) ?? MISSING} MW`);
  return (
    <g transform={`translate(${at?.x} ${at?.y})`} class={is_faulted ? 'faulted' : supply} data-bus={id}>
      {is_source && <path d="M0 0h-18m0 0a11 11 0 1 0-22 0a11 11 0 1 0 22 0m-17 0q3-6 6 0t6 0" />}
      <path d={`M0 ${-CELL.bar}V${CELL.bar}`} class="bar-line" />
      <text x="9" y="-8" class="name">
        {`Bus ${id} ${state}`}
      </text>
      {[...figures.filter(Boolean), ...made].map((text, line) => (
        <text key={line} x="9" y={17 + 14 * line}>
          {text}
        </text>
      ))}
    </g>
  );
}

function Switch({ branch, at }: { branch: DiagramBranch; at?: Spot }): VNode {
  const state = stateOf(branch);
  return (
    <g transform={`translate(${at?.x} ${at?.y})`} class={`switch is-${state}`} data-switch={branch.switch?.name}>
      <title>{branch.switch?.point}</title>
      <rect x="-7" y="-7" width="14" height="14" />
      <text y="-13">{`${branch.switch?.name} ${state}`}</text>
      <text y="21" class="marks">
        {marksOf(branch)}
      </text>
    </g>
  );
}

function Switches({ buses, branches }: Diagram): VNode {
  const switched = branches.filter((branch) => branch.switch);
  return (
    <>
      <Empty>A network of over {MAX_BUSES_DRAWN} buses is not drawn. Switches that are not closed come first.</Empty>
      <Table
        rows={switched.toSorted((a, b) => Number(a.closed) - Number(b.closed))}
        empty="It has no switches."
        columns={[
          ['Switch', (branch) => branch.switch?.name],
          ['Buses', ({ from, to }) => `${buses[from]?.id} to ${buses[to]?.id}`],
          ['State', (branch) => `${stateOf(branch)} ${marksOf(branch)}`],
        ]}
      />
    </>
  );
}
