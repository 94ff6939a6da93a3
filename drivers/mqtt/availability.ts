import { jsonIn } from '../../src/core/parse.ts';
import { parseBoolean } from '../../src/core/point.ts';
import { isTable, textOf } from './payload.ts';

/** Whether a payload says "online": as Tasmota's word, Shelly's boolean or zigbee2mqtt's `{"state":…}`. */
export function parseAvailability(payload: Buffer): boolean | undefined {
  const text = textOf(payload);
  const json = jsonIn(text);
  const said = isTable(json) ? json.state : (json ?? text);
  if (typeof said === 'object') return undefined;
  const word = String(said).toLowerCase();
  return word === 'online' || (word === 'offline' ? false : parseBoolean(word));
}
