import { connect, loginName } from '../connection.ts';
import { print, printJson, type SiteOptions, table } from '../output.ts';

type Held = { network: string; buses: number[] };

export async function list(options: SiteOptions): Promise<void> {
  const faults = await connect(options).get<Held[]>('/faults');
  if (options.json) printJson(faults);
  else if (faults.length === 0) console.error('No fault is held.');
  else
    print(...table([['NETWORK', 'FAULTED BUSES'], ...faults.map(({ network, buses }) => [network, buses.join(', ')])]));
}

export async function clear(network: string, options: SiteOptions & { reason?: string }): Promise<void> {
  const body = { reason: options.reason, user: loginName() };
  const held = await connect(options).post<Held>(`/faults/${encodeURIComponent(network)}/clear`, body);
  if (options.json) printJson(held);
  else print(`${held.network}: bus ${held.buses.join(', ')} may be fed again. No switch has moved.`);
}
