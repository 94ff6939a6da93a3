// Measures the controllers against each building's own schedule and the best fixed one, and rewrites docs/savings.md.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { installEnergyPlus } from '../../drivers/energyplus/install.ts';
import { table } from '../../src/cli/output.ts';
import { messageOf } from '../../src/core/errors.ts';
import { cacheFolder, modelFile, packageRoot } from '../../src/host/folders.ts';
import { Bench } from './bench.ts';
import { CASES, type Context } from './cases.ts';
import { HEADERS, rewrite, tablesOf } from './page.ts';

type Options = { cache: string; data: string; agent: Context['agent']['name']; llm?: string; write: boolean };

const PAGE = join(packageRoot(), 'docs/savings.md');
const ids = CASES.map(({ id }) => id).join(', ');

const program = new Command('npm run bench:savings --')
  .argument('[cases...]', `ids, or their starts (default: all): ${ids}`)
  .option('--cache <folder>', 'where results are kept by a hash of their inputs', join(cacheFolder(), 'savings'))
  .option(
    '--data <folder>',
    'the public files',
    process.env.GRIDWARDEN_TEST_DATA ?? join(packageRoot(), '../shared/data'),
  )
  .addOption(new Option('--agent <name>', 'the controller on trial').choices(['mpc', 'rule']).default('mpc'))
  .option('--llm <file>', "a GGUF model (default: $GRIDWARDEN_MODEL, then the checkout's)")
  .option('--no-write', 'leave docs/savings.md alone, as --agent rule does')
  .parse();
const { cache, data, agent, llm, write } = program.opts<Options>();
const unknown = program.args.find((typed) => !CASES.some(({ id }) => id.startsWith(typed)));
if (unknown) program.error(`unknown case "${unknown}"; known: ${ids}`);
if (!existsSync(join(data, 'energyplus')))
  program.error(`${data} lacks the files that docs/savings.md names; give --data`);

const bench = new Bench(await installEnergyPlus(), resolve(cache));
const context = { bench, data, agent: { name: agent }, llm: modelFile(llm) };
for (const { id, title, measure } of CASES) {
  if (program.args.length > 0 && !program.args.some((typed) => id.startsWith(typed))) continue;
  console.log(`\n${title} (${id})`);
  try {
    const findings = await measure(context);
    const tables = tablesOf(title, findings);
    for (const line of table([HEADERS.figures, ...tables.figures].map((cells) => cells.slice(1)))) console.log(line);
    for (const { fixed } of findings.entries) {
      const { early_start, zones } = fixed.scenario.schedule;
      const setpoints = Object.values(zones).map(({ heating, cooling }) => `${heating}/${cooling}`);
      console.log(
        `Best of ${fixed.trials} fixed schedules: ${early_start} early, at ${setpoints.join(' ') || 'the defaults'}`,
      );
    }
    for (const [, target, measured, verdict] of tables.targets) console.log(`${verdict}: ${target}: ${measured}`);
    if (write && agent === 'mpc') writeFileSync(PAGE, rewrite(readFileSync(PAGE, 'utf8'), title, tables));
  } catch (error) {
    console.error(`FAILED, so its rows are not renewed: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
