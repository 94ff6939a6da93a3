import type { Fault } from '../wire/client.ts';
import { LAST_ADDRESS } from './layout.ts';
import { isFault, lacksRegisters, type Read, wrongDevice } from './replies.ts';
import { HEADER_REGISTERS, kindOf, type SunspecKind } from './sunspec-models.ts';

/** The commonest comes first. */
const BASES = [40_000, 0, 50_000];
const MARKER = Buffer.from('SunS');
/** Some devices end their chain with zeros instead. */
const END_IDS = [0xffff, 0];
export const MAX_MODELS = 100;

/** `address` is that of the id register, and `length` counts the registers after the header. */
export type Model = { id: number; address: number; length: number };

/** The first model of a kind. */
export async function findModel(kind: SunspecKind, read: Read): Promise<Model | Fault> {
  const models = await walkChain(read, ({ id }) => kindOf(id) === kind);
  if (!Array.isArray(models)) return models;
  const last = models.at(-1);
  if (last && kindOf(last.id) === kind) return last;
  const other = models.map(({ id }) => kindOf(id)).find(Boolean);
  const ids = models.map(({ id }) => id).join(', ') || 'none';
  const advice = other ? `use sunspec: ${other}, or another unit_id` : 'check the unit_id';
  return wrongDevice(`wrong device: no ${kind} is among its SunSpec models (${ids}); ${advice}`);
}

/** The device's models, up to the end of its chain or the first that `isLast`. */
export async function walkChain(read: Read, isLast?: (model: Model) => boolean): Promise<Model[] | Fault> {
  const base = await findBase(read);
  if (typeof base !== 'number') return base;
  const models: Model[] = [];
  let address = base + MARKER.length / 2;
  while (models.length < MAX_MODELS && address < LAST_ADDRESS) {
    const header = await read('holding', address, HEADER_REGISTERS);
    if (isFault(header)) return lacksRegisters(header) ? models : header;
    // Devices differ from the published lengths, and lay their registers out by their own.
    const model = { id: header.readUInt16BE(0), address, length: header.readUInt16BE(2) };
    address += HEADER_REGISTERS + model.length;
    if (END_IDS.includes(model.id) || address > LAST_ADDRESS + 1) break;
    models.push(model);
    if (isLast?.(model)) break;
  }
  return models;
}

async function findBase(read: Read): Promise<number | Fault> {
  let doubt: Fault | undefined;
  for (const base of BASES) {
    const reply = await read('holding', base, MARKER.length / 2);
    if (!isFault(reply)) {
      if (reply.equals(MARKER)) return base;
    } else if (reply.reason !== 'refused') return reply;
    else if (!lacksRegisters(reply)) doubt ??= reply;
  }
  const advice = 'check the unit_id, and that SunSpec is switched on in the device';
  return doubt ?? wrongDevice(`wrong device: no SunSpec marker at ${BASES.join(', ')}; ${advice}`);
}
