// node test/proof/run.ts --proposals 1000000 [--seed N] [--trace]
import { parseArgs } from 'node:util';
import { runBatch } from './batch.ts';

const { values } = parseArgs({
  options: {
    proposals: { type: 'string', default: '1' },
    seed: { type: 'string', default: '1' },
    trace: { type: 'boolean' },
  },
});
const [seed, proposals] = [Number(values.seed), Number(values.proposals)];
if (!Number.isInteger(seed) || !(proposals > 0)) throw new Error('--seed and --proposals take whole numbers');

// An interrupted run still gives its counts.
const interruption = new AbortController();
process.once('SIGINT', () => interruption.abort());

const { counts, violations } = await runBatch({
  seed,
  proposals,
  signal: interruption.signal,
  trace: values.trace ? console.log : undefined,
  onViolation: ({ seed, at, rule, message }) => console.log(`seed ${seed} at ${at / 1000} s: ${rule}: ${message}`),
});
for (const what of Object.keys(counts).sort()) console.log(`${String(counts[what]).padStart(9)}  ${what}`);
console.log(`${violations.length} violations`);
if (violations.length > 0) {
  console.log(`replay one with: node test/proof/run.ts --seed ${violations[0].seed} --trace`);
  process.exitCode = 1;
}
