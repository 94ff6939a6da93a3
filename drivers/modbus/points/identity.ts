import { formatValue, type Value } from '../../../src/core/point.ts';
import type { Fault } from '../wire/client.ts';
import { codecFor } from './codec.ts';
import { widthOf } from './layout.ts';
import type { IdentityCheck } from './point-settings.ts';
import { isFault, lacksRegisters, type Read, wrongDevice } from './replies.ts';

/**
 * Resolves to why the device is not known to pass, or to undefined where it does. Each register is read alone: an EM24
 * keeps its identity at an address that a longer read takes for half of a voltage.
 */
export async function checkIdentity(checks: [name: string, IdentityCheck][], read: Read): Promise<Fault | undefined> {
  for (const [name, check] of checks) {
    const reply = await read(check.table, check.address, widthOf(check));
    if (isFault(reply) && !lacksRegisters(reply)) return reply;
    const found = isFault(reply) ? undefined : codecFor(check).decode(reply, 0);
    if (isAmong(found, check.expect, check)) continue;

    const held = isFault(reply)
      ? `cannot be read (exception ${reply.exception})`
      : `is ${found === undefined ? `0x${reply.toString('hex')}` : formatValue(found)}`;
    const expected = check.expect.map((value) => formatValue(value)).join(' or ');
    const cause = `its ${name} (${check.table} ${check.address}) ${held}, where ${expected} is expected`;
    return wrongDevice(`${check.setting ? 'wrong setting' : 'wrong device'}: ${cause}; ${advice(found, check)}`);
  }
  return undefined;
}

/** A model's name comes with prefixes and suffixes that vary, so a string need only contain what is listed. */
function isAmong(found: Value | undefined, listed: (number | string)[], { type }: IdentityCheck): boolean {
  if (found === undefined) return false;
  const text = String(found).toLowerCase();
  const wanted = listed.map((value) => String(value).toLowerCase());
  return type === 'string' ? wanted.some((part) => text.includes(part)) : wanted.includes(text);
}

function advice(found: Value | undefined, check: IdentityCheck): string {
  const [profile] = Object.entries(check.others ?? {}).find(([, listed]) => isAmong(found, listed, check)) ?? [];
  if (profile !== undefined) return `use the profile ${profile}`;
  return check.setting ? 'change it on the device' : 'check the unit_id and the profile';
}
