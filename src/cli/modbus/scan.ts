import { Document, isMap } from 'yaml';
import type { FoundUnit, ScanEvent } from '../../../drivers/modbus/probe/scan.ts';
import { Failure } from '../../core/errors.ts';
import { plural, printable } from '../../core/text.ts';
import { type Progress, progressBar } from '../../host/progress.ts';
import { print, printJson } from '../output.ts';
import { type BusOptions, probeModbus } from './request.ts';

type Tried = { line?: string; units: number[] };
type Findings = { bus: string; tried: Tried[]; units: FoundUnit[] };

/** What was found is printed even where the scan is cut short. */
export async function scan(device: string | undefined, options: BusOptions): Promise<void> {
  const findings: Findings = { bus: '', tried: [], units: [] };
  let bar: Progress | undefined;
  let done = 0;
  try {
    for await (const event of probeModbus<ScanEvent>('scan', device, options)) {
      if (event.type === 'found') findings.units.push(event.unit);
      else if (event.type === 'tried') {
        findings.tried.at(-1)?.units.push(event.unit);
        bar?.update(++done);
      } else {
        const { bus, line, units } = event;
        findings.bus = bus;
        if (bar === undefined || findings.tried.at(-1)?.line !== line) findings.tried.push({ line, units: [] });
        bar?.stop();
        bar = progressBar(printable(line ? `${bus} ${line}` : bus), units.length, 'ids');
        done = 0;
      }
    }
  } finally {
    bar?.stop();
    findings.units.sort((a, b) => a.unit_id - b.unit_id);
    if (findings.units.length > 0) report(findings, options);
  }
  if (findings.units.length > 0) return;
  if (options.json) report(findings, options);
  throw new Failure(nothingFound(findings));
}

function report(findings: Findings, { json }: BusOptions): void {
  const lines = findings.units.length > 0 ? yamlLines(findings).map(printable) : [];
  if (json) printJson({ ...findings, yaml: lines.map((line) => `${line}\n`).join('') });
  else print(...lines);
}

/** All of it is YAML, with the findings as comments, so the whole output can be pasted. */
function yamlLines({ bus, tried, units }: Findings): string[] {
  const { line, units: ids = [] } = tried.at(-1) ?? {};
  const rest = ids.length < 247 ? '; --units 1-247 tries them all' : '';
  const heading = `# ${plural(units.length, 'unit')} at ${bus}${line ? `, ${line}` : ''}, of the ids ${ranges(ids)}${rest}`;
  const body = units.flatMap((unit) => [`# ${summary(unit)}`, ...unit.entries.flatMap(entryLines)]);
  return [heading, 'devices:', ...body.map((text) => `  ${text}`)];
}

function summary({ unit_id, answers_any_id, matches, configured_as }: FoundUnit): string {
  const names = matches.map(({ description, keys }) => description || Object.values(keys).join(' '));
  const isCertain = matches.every(({ certain }) => certain);
  return [
    `unit ${unit_id}${answers_any_id ? ', which answers to any id' : ''}: `,
    names.length === 0 ? 'not recognised; "gridwarden modbus read" helps to work out its points' : '',
    isCertain ? names.join('; ') : `probably ${names.join(', or ')}; check that against its label`,
    configured_as.length > 0 ? `; already in the site file as ${configured_as.join(', ')}` : '',
  ].join('');
}

function entryLines({ name, complete, entry }: FoundUnit['entries'][number]): string[] {
  const document = new Document({ [name]: entry });
  for (const key of ['serial', 'points']) {
    const node = document.getIn([name, key]);
    if (isMap(node)) node.flow = true;
  }
  const lines = document.toString({ lineWidth: 0 }).trimEnd().split('\n');
  return complete ? lines : [...lines, '  points: { ... }'].map((text) => `# ${text}`);
}

function nothingFound({ bus, tried }: Findings): string {
  const lines = tried.flatMap(({ line }) => line ?? []);
  const ids = ranges(tried.at(-1)?.units ?? []) || 'none';
  const what = `no unit answered at ${bus}${lines.length > 0 ? ` as ${lines.join(', ')}` : ''} (ids tried: ${ids})`;
  const next =
    lines.length > 0
      ? 'check the power and that A and B are not swapped, or try --baud all --parity all, or --units 1-247'
      : 'check whether it takes --tcp or --rtu-over-tcp, and the line settings of a gateway';
  return `${what}; ${next}; a slow device needs --timeout 1s`;
}

/** Such as `1-32,100`. */
function ranges(ids: number[]): string {
  const all = new Set(ids);
  const sorted = [...all].sort((a, b) => a - b);
  const ends = sorted.filter((id) => !all.has(id + 1));
  return sorted
    .filter((id) => !all.has(id - 1))
    .map((start, index) => (start === ends[index] ? `${start}` : `${start}-${ends[index]}`))
    .join(',');
}
