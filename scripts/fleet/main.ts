// node scripts/fleet/main.ts [--sites 10] [--cap 85] [--speed 30] [--keep]
// Runs the trial with a process for each daemon. It exits 1 where the cap is missed, or a site does not return.
import { parseArgs } from 'node:util';
import { connectAsync } from 'mqtt';
import { print, table } from '../../src/cli/output.ts';
import { formatDuration, MINUTE } from '../../src/core/duration.ts';
import { withProcesses } from './processes.ts';
import { type Outcome, type Rig, runTrial } from './trial.ts';

const { values: options } = parseArgs({
  options: {
    sites: { type: 'string', default: '10' },
    cap: { type: 'string', default: '85' },
    speed: { type: 'string', default: '0' },
    keep: { type: 'boolean', default: false },
  },
});
const [count = 0, percent = 0, speed = 0] = [options.sites, options.cap, options.speed].map(Number);

/** What goes to and from one site, by the kind of topic, while the orchestrator polls it. */
async function listenTo(id: string, { brokerUrl, clock }: Rig): Promise<() => Promise<string[][]>> {
  const ear = await connectAsync(brokerUrl, { username: 'scada', reconnectPeriod: 0 });
  const seen: { kind: string; at: number; bytes: number }[] = [];
  ear.on('message', (topic, payload) => {
    const kind = topic
      .split('/')
      .slice(2)
      .join('/')
      .replace(/^telemetry.*/, 'telemetry/*');
    seen.push({ kind, at: clock.now().wall, bytes: topic.length + payload.length });
  });
  await ear.subscribeAsync(`gridwarden/${id}/#`);
  return async () => {
    await ear.endAsync();
    const polls = seen.filter(({ kind }) => kind === 'fleet');
    const [from, to] = [polls[0]?.at ?? 0, polls.at(-1)?.at ?? 0];
    const during = seen.filter(({ at }) => at > from && at <= to);
    return [...Map.groupBy(during, ({ kind }) => kind)].map(([kind, messages]) => [
      kind,
      ((messages.length * MINUTE) / (to - from)).toFixed(2),
      (messages.reduce((sum, { bytes }) => sum + bytes, 0) / messages.length).toFixed(0),
    ]);
  };
}

function report({ capKw, quarters, killed, lapsedMs, returnedMs, failures }: Outcome): void {
  const off = (kw: number): string => `${(100 * (kw / capKw - 1)).toFixed(1)} %`;
  const after = (ms: number | undefined): string => (ms === undefined ? 'never' : `after ${formatDuration(ms)}`);
  const rows = quarters.map(({ time, kw, freeKw, capped }) => [
    time.slice(11, 16),
    kw.toFixed(1),
    off(kw),
    off(freeKw),
    capped.join(' '),
  ]);
  print(
    `${count} SIMULATED buildings ${speed > 0 ? `at ${speed} times real speed` : 'in lockstep'}, under a fleet cap of ${capKw} kW`,
    ...table([['QUARTER HOUR', 'KW', 'OFF THE CAP', 'WITH NO CAP', 'CAPPED AT ITS END'], ...rows]),
    `${killed} was killed halfway, and the orchestrator at the end.`,
    `The caps had lapsed ${after(lapsedMs)}, and the living sites' setpoints were back ${after(returnedMs)}.`,
    ...(failures.length > 0 ? failures.map((failure) => `FAILED: ${failure}`) : ['PASSED']),
  );
}

await withProcesses({ speed, keep: options.keep }, async (rig) => {
  const traffic = await listenTo(`site-${count}`, rig);
  const sizes = Array.from({ length: count }, (_, index) => 4 + ((3 * index + 3) % 7));
  const outcome = await runTrial(rig, { sizes, capShare: percent / 100, length: 12 });
  print(...table([[`TOPIC OF site-${count}`, 'MESSAGES A MINUTE', 'BYTES EACH'], ...(await traffic())]), '');
  report(outcome);
  process.exitCode = outcome.failures.length > 0 ? 1 : 0;
});
