import type { Profile } from '../../../src/core/driver.ts';
import type { Value } from '../../../src/core/point.ts';
import { codecFor } from '../points/codec.ts';
import { checkIdentity } from '../points/identity.ts';
import { learn } from '../points/learn.ts';
import { planReads } from '../points/plan.ts';
import { declaredPoints, type Point } from '../points/points.ts';
import { isFault, type Read } from '../points/replies.ts';
import { type Model, walkChain } from '../points/sunspec-chain.ts';
import { HEADER_REGISTERS, kindOf, SUNSPEC_KINDS } from '../points/sunspec-models.ts';
import { type MapSettings, mapSettings } from '../settings.ts';
import type { Fault, Reply } from '../wire/client.ts';
import { arePlausible, isTelling } from './plausible.ts';

/** `keys` go into the device's entry. Only a device that has said what it is gives a `certain` match. */
export type Match = { keys: Record<string, string>; description: string; certain: boolean };

type Candidate = { profile: Profile; settings: MapSettings; points: Point[] };

/** Some devices meet an unknown register with silence, and each such read costs a timeout. */
const MAX_SILENCES = 6;
const COMMON_MODEL = 1;
/** The manufacturer and the model, which open the common model, each have this many registers. */
const NAME_REGISTERS = 16;

/** What the device that `read` reaches may be. Certain matches end the search. */
export async function recognise(read: Read, profiles: Profile[]): Promise<Match[]> {
  const ask = sparing(read);
  const candidates = profiles.flatMap((profile): Candidate[] => {
    const settings = mapSettings.safeParse(profile.settings).data;
    return settings ? [{ profile, settings, points: declaredPoints(settings).filter(isTelling) }] : [];
  });

  const sunspec = await sunspecMatches(ask);
  if (sunspec.length > 0) return sunspec;

  const named: Match[] = [];
  for (const candidate of candidates.filter(hasIdentity)) {
    if (await checkIdentity(Object.entries(candidate.settings.identity), ask)) continue;
    // Any device may happen to hold 71 in some register, so a number alone is only a lead.
    const isSpelt = Object.values(candidate.settings.identity).some(({ type }) => type === 'string');
    named.push(matchOf(candidate, isSpelt || (await readsPlausibly(candidate, ask))));
  }
  if (named.some(({ certain }) => certain)) return named.filter(({ certain }) => certain);

  const likely: Candidate[] = [];
  const unnamed = candidates.filter((candidate) => !hasIdentity(candidate));
  for (const candidate of unnamed.sort((a, b) => b.points.length - a.points.length)) {
    if (likely.some((richer) => isPartOf(candidate, richer))) continue;
    if (await checkIdentity(Object.entries(candidate.settings.identity), ask)) continue;
    if (await readsPlausibly(candidate, ask)) likely.push(candidate);
  }
  return [...likely.map((candidate) => matchOf(candidate, false)), ...named];
}

/** Asks nothing twice, and gives up on a device that has stopped answering. */
function sparing(read: Read): Read {
  const replies = new Map<string, Reply>();
  const silences: Fault[] = [];
  return async (table, address, count) => {
    const key = `${table} ${address} ${count}`;
    const known = replies.get(key) ?? silences[MAX_SILENCES - 1];
    if (known) return known;
    const reply = await read(table, address, count);
    if (isFault(reply) && reply.reason !== 'refused') silences.push(reply);
    replies.set(key, reply);
    return reply;
  };
}

async function sunspecMatches(read: Read): Promise<Match[]> {
  const models = await walkChain(read);
  if (!Array.isArray(models)) return [];
  const maker = await makerAndModel(models, read);
  return SUNSPEC_KINDS.flatMap((kind) => {
    const model = models.find(({ id }) => kindOf(id) === kind);
    const description = `${maker ? `${maker}: ` : ''}SunSpec ${kind}, model ${model?.id}`;
    return model ? [{ keys: { sunspec: kind }, description, certain: true }] : [];
  });
}

async function makerAndModel(models: Model[], read: Read): Promise<string> {
  const common = models.find(({ id, length }) => id === COMMON_MODEL && length >= 2 * NAME_REGISTERS);
  const reply = common && (await read('holding', common.address + HEADER_REGISTERS, 2 * NAME_REGISTERS));
  if (!reply || isFault(reply)) return '';
  const text = codecFor({ table: 'holding', address: 0, type: 'string', registers: NAME_REGISTERS });
  return [text.decode(reply, 0), text.decode(reply, NAME_REGISTERS)].filter(Boolean).join(' ');
}

async function readsPlausibly({ settings, points }: Candidate, read: Read): Promise<boolean> {
  const [first] = planReads(points, { ...settings, max_gap: 0, max_registers: 1 });
  // One short read turns most devices away, and spares them the search for reads that they take.
  if (first === undefined || isFault(await read(first.table, first.address, first.count))) return false;
  const { accepted } = await learn(points, settings, read, { stopAtMissing: true });
  const values: Record<string, Value> = {};
  for (const { block, reply } of accepted) {
    for (const { name, address, codec } of block.points) {
      const value = isFault(reply) ? undefined : codec.decode(reply, address - block.address);
      if (value !== undefined) values[name] = value;
    }
  }
  return arePlausible(points, values);
}

function hasIdentity({ settings }: Candidate): boolean {
  return Object.values(settings.identity).some(({ setting }) => !setting);
}

/** A single-phase map fits its three-phase sibling too, and would pass one phase off as the total. */
function isPartOf(candidate: Candidate, richer: Candidate): boolean {
  const isShared = (point: Point): boolean =>
    richer.points.some(
      ({ table, address, type }) => table === point.table && address === point.address && type === point.type,
    );
  return candidate.points.length < richer.points.length && candidate.points.some(isShared);
}

function matchOf({ profile }: Candidate, certain: boolean): Match {
  return { keys: { profile: profile.name }, description: profile.description, certain };
}
