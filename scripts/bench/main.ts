// npm run bench [-- ROW... --for 20s]. docs/performance.md says what each row measures.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism, cpus, machine, release, totalmem } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { parseDuration } from '../../src/core/duration.ts';
import { build } from '../build.ts';
import { type Finding, markdown, whole } from './findings.ts';
import { onPath } from './programs.ts';
import { rows } from './rows/index.ts';

const { values, positionals } = parseArgs({ options: { for: { type: 'string' } }, allowPositionals: true });
const forMs = values.for === undefined ? undefined : parseDuration(values.for);
const names = Object.keys(rows).filter((name) => positionals.length === 0 || positionals.includes(name));
if (positionals.some((name) => !names.includes(name)) || (values.for !== undefined && !forMs)) {
  console.error(`usage: npm run bench -- [${Object.keys(rows).join('|')}]... [--for 20s]`);
  process.exit(2);
}

async function run(name: string): Promise<Finding[]> {
  console.error(`Measuring ${name} ...`);
  const child = fork(join(import.meta.dirname, 'row-process.ts'), [name, String(forMs ?? '')]);
  let findings: Finding[] = [{ measure: name, target: '', figure: 'see the error above', verdict: 'failed' }];
  child.on('message', (sent: Finding[]) => (findings = sent));
  await once(child, 'close');
  for (const { measure, figure, verdict } of findings) console.error(`  ${verdict}: ${measure}: ${figure}`);
  return findings;
}

function versionOf(name: string): string[] {
  const program = onPath(name);
  return program ? [execFileSync(program, ['--version'], { encoding: 'utf8' }).split(/ \(|\n/)[0] ?? name] : [];
}

build();
const soaking = names.includes('soak') ? run('soak') : undefined;
const results = new Map<string, Finding[]>();
for (const name of names) if (name !== 'soak') results.set(name, await run(name));
results.set('soak', (await soaking) ?? []);

const findings = names.flatMap((name) => results.get(name) ?? []);
const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model} (${machine()}), ${whole(totalmem() / 2 ** 30)} GiB`;
const software = [
  `Linux ${release().split('-')[0]}`,
  `Node ${process.versions.node}`,
  ...['telegraf', 'node-red'].flatMap(versionOf),
];
console.log(`\n${hardware}; ${software.join(', ')}.\n\n${markdown(findings)}`);
process.exitCode = findings.some(({ verdict }) => verdict === 'missed' || verdict === 'failed') ? 1 : 0;
