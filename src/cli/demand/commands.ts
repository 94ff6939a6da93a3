import { type Command, InvalidArgumentError } from 'commander';
import { parseNumber } from '../../core/point.ts';
import { duration, group, siteCommand } from '../declare.ts';

function kilowatts(text: string): number {
  const kw = parseNumber(text.replace(/ *kw$/i, '')) ?? 0;
  if (kw <= 0) throw new InvalidArgumentError('Expected a power in kW above 0, such as 120 or 18.5.');
  return kw;
}

function withSpan(target: Command): Command {
  return target
    .option('--from <time>', "when it starts, such as 14:00 or 2027-07-15T14:00, in the site's zone (default: now)")
    .option('--for <duration>', 'how long it lasts', duration)
    .option('--to <time>', 'when it ends, in place of --for')
    .option('--fleet', "on the demand of the orchestrator's whole fleet, and not this site's")
    .option('--reason <text>', 'why, for the audit trail');
}

export function addDemandCommands(program: Command): void {
  const demand = group(program, 'demand', "cap the site's power, or shed load for an event", 'demand cap 120 --for 2h');
  withSpan(siteCommand(demand, 'cap', "keep the site's meter under a power", 'demand cap 120 --from 14:00 --for 3h'))
    .argument('<kw>', 'the highest power, in kW', kilowatts)
    .action(async (kw, options) => (await import('./demand.ts')).place(kw, options));
  withSpan(siteCommand(demand, 'event', 'shed all that may be shed', 'demand event --from 14:00 --to 16:00')).action(
    async (options) => (await import('./demand.ts')).place(undefined, options),
  );
  siteCommand(demand, 'cancel [id]', 'end a request, or with no id all of them', 'demand cancel 3f2a9c1e').action(
    async (id, options) => (await import('./demand.ts')).cancel(id, options),
  );
  siteCommand(demand, 'list', 'show requests, and whether each cap was held', 'demand list --since 30d')
    .option('--since <duration>', 'how far back', duration, '7d')
    .action(async (options) => (await import('./demand.ts')).list(options));
}
