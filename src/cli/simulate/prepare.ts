import { basename } from 'node:path';
import { FACILITY } from '../../../drivers/energyplus/zones.ts';
import { inspectModel } from '../../simulation/inspect.ts';
import { print, printJson, table } from '../output.ts';
import { chooseJob, type JobOptions, untilStopped } from './job.ts';

export async function prepare(options: JobOptions): Promise<void> {
  const job = await chooseJob(options);
  const found = await untilStopped((signal) => inspectModel(job, signal));
  if (options.json) return printJson(found);
  const pointsOf = (device: string): string =>
    found.points
      .filter(({ id }) => id.startsWith(`${device}.`))
      .map(({ id, writable }) => id.slice(device.length + 1) + (writable ? '*' : ''))
      .join(' ');
  const zones = found.zones.map(({ name, device, reason }) => [
    device,
    name,
    pointsOf(device),
    reason ? `no: ${reason}` : 'yes',
  ]);
  print(
    `EnergyPlus ${found.energyplus_version} can run ${basename(job.model)} from ${found.first_weekday} ${found.from} to ${found.to}.`,
    `It buys ${['electricity', ...found.fuels].join(', ').replaceAll('_', ' ')}.`,
    '',
    ...table([
      ['DEVICE', 'ZONE', 'POINTS (* writable)', 'CONTROLLED'],
      [FACILITY, '', pointsOf(FACILITY), ''],
      ...zones,
    ]),
    ...(zones.length === 0 ? ['No zone has a ZoneControl:Thermostat, so only --controller baseline can run it.'] : []),
    ...(found.energyplus_messages.length > 0 ? ['', ...found.energyplus_messages] : []),
  );
}
