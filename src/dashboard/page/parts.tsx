// What every view is put together from.
import { type ComponentChildren, toChildArray, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import { go } from './place.ts';
import type { Polled } from './poll.ts';

const ROWS_AT_FIRST = 30;

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'simulated' | 'plain';
type Parent = { children?: ComponentChildren };

export function Badge({ tone = 'plain', children }: Parent & { tone?: Tone }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** `tools` stand beside the title. */
export function Card({ title, tools, children }: Parent & { title: string; tools?: ComponentChildren }): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools && <div class="row">{tools}</div>}
      </header>
      {children}
    </section>
  );
}

export function Empty({ children }: Parent): VNode {
  return <p class="muted">{children}</p>;
}

/** Shows an answer once there is one, and greys it when it is old. */
export function Loaded<T>({ from, children }: { from: Polled<T>; children(data: T): ComponentChildren }): VNode {
  const { data, problem } = from;
  if (data === undefined) return problem ? <p class="note bad">Not loaded: {problem}</p> : <Empty>Loading…</Empty>;
  return (
    <>
      {problem && <p class="note bad outdated">Not up to date: {problem}</p>}
      <div class={problem ? 'stack old' : 'stack'}>{children(data)}</div>
    </>
  );
}

/** One large figure. Several stand in a `<div class="figures">`. */
export function Figure({
  label,
  value,
  tone,
  children,
}: Parent & { label: string; value: string; tone?: Tone }): VNode {
  return (
    <div class={`figure ${tone ?? ''}`}>
      <span class="muted">{label}</span>
      <strong>{value}</strong>
      <small class="muted">{children}</small>
    </div>
  );
}

export type Column<Row> = [title: string, cell: (row: Row) => ComponentChildren, kind?: 'number' | 'tools'];

const isBlank = (cell: ComponentChildren): boolean => toChildArray(cell).every((child) => child === '');

/** A column with nothing in it is left out. On a phone each row of a `stacked` table is a block, with the titles beside the cells. */
export function Table<Row>(props: {
  rows: readonly Row[];
  columns: Column<Row>[];
  empty?: string;
  stacked?: boolean;
  /** For rows with buttons, so that an open question stays with its row. */
  keyOf?(row: Row): string;
}): VNode {
  const { rows, columns, empty = 'None.', stacked, keyOf } = props;
  const [most, setMost] = useState(ROWS_AT_FIRST);
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  const shown = rows.slice(0, most);
  const used = columns.filter(([, cell]) => shown.some((row) => !isBlank(cell(row))));
  return (
    <div class="scroll">
      <table class={stacked ? 'stacked' : ''}>
        <thead>
          <tr>
            {used.map(([title, , kind]) => (
              <th key={title} class={kind}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row, index) => (
            <tr key={keyOf?.(row) ?? index}>
              {used.map(([title, cell, kind]) => (
                <td key={title} class={kind} data-title={title}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > most && (
        <button type="button" class="link" onClick={() => setMost(most * 4)}>
          Show more ({rows.length - most} not shown)
        </button>
      )}
    </div>
  );
}

type ChoiceProps = { label: string; options: readonly string[]; value: string; onChange(value: string): void };

/** Buttons for a few options, and a list for many. */
export function Choice({ label, options, value, onChange }: ChoiceProps): VNode {
  if (options.length === 1) return <span class="muted">{value}</span>;
  if (options.length > 5 || options.join('').length > 32) {
    return (
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    );
  }
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map((option) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {option}
        </button>
      ))}
    </fieldset>
  );
}

/** `page` counts from 0. */
export function Pager(props: Parent & { page: number; pages: number; onChange(page: number): void }): VNode | null {
  const { page, pages, onChange, children } = props;
  if (pages <= 1) return null;
  return (
    <div class="row end">
      <span class="muted">{children}</span>
      <button type="button" disabled={page === 0} onClick={() => onChange(page - 1)}>
        Previous
      </button>
      <button type="button" disabled={page >= pages - 1} onClick={() => onChange(page + 1)}>
        Next
      </button>
    </div>
  );
}

/** `to` follows /dashboard. */
export function Link({ to, isCurrent, children }: Parent & { to: string; isCurrent?: boolean }): VNode {
  const href = `/dashboard${to}`;
  function open(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(href);
  }
  return (
    <a href={href} aria-current={isCurrent ? 'page' : undefined} onClick={open}>
      {children}
    </a>
  );
}
