import { spanOf } from './layout.ts';
import type { PointSettings } from './point-settings.ts';
import type { Model } from './sunspec-chain.ts';

export const SUNSPEC_KINDS = ['inverter', 'meter'] as const;
export type SunspecKind = (typeof SUNSPEC_KINDS)[number];

/** A model's id and its length. */
export const HEADER_REGISTERS = 2;

/** What stands for "not implemented". A float has NaN, which is never good anyway. */
const UNIMPLEMENTED = { int16: [0x8000n], uint16: [0xffffn], uint32: [0n, 0xffff_ffffn] };

/** Offsets from the id register: in an integer model, of its scale factor there, and in a float model. */
type Offsets = [integer: number, factor: number | undefined, float: number];
type Field = { type: keyof typeof UNIMPLEMENTED; offsets: Offsets; keys: Partial<PointSettings> };

const CURRENT = { unit: 'A', ct: true };
const POWER = { unit: 'W', ct: true, directional: true };
const ENERGY = { unit: 'kWh', device_unit: 'Wh', ct: true, counter: true };
const STATES = {
  1: 'off',
  2: 'sleeping',
  3: 'starting',
  4: 'mppt',
  5: 'throttled',
  6: 'shutting_down',
  7: 'fault',
  8: 'standby',
};

// Power factor is left out: the models give it in percent, and devices give it as that or as a fraction.
const FIELDS: Record<SunspecKind, Record<string, Field>> = {
  inverter: {
    ...phases('current', field('uint16', [3, 6, 4], { unit: 'A' })),
    ...phases('voltage', field('uint16', [10, 13, 16], { unit: 'V' })),
    // SunSpec counts what an inverter produces as positive. Here, positive power is drawn from the grid.
    power: field('int16', [14, 15, 22], { unit: 'W', scale: -1 }),
    frequency: field('uint16', [16, 17, 24], { unit: 'Hz' }),
    energy_export: field('uint32', [24, 26, 32], { ...ENERGY, ct: false }),
    dc_current: field('uint16', [27, 28, 34], { unit: 'A' }),
    dc_voltage: field('uint16', [29, 30, 36], { unit: 'V' }),
    dc_power: field('int16', [31, 32, 38], { unit: 'W' }),
    state: field('uint16', [38, undefined, 48], { values: STATES }),
  },
  meter: {
    ...phases('current', field('int16', [3, 6, 4], CURRENT)),
    ...phases('voltage', field('int16', [8, 15, 12], { unit: 'V' })),
    frequency: field('int16', [16, 17, 26], { unit: 'Hz' }),
    power: field('int16', [18, 22, 28], POWER),
    ...phases('power', field('int16', [19, 22, 30], POWER)),
    apparent_power: field('int16', [23, 27, 36], { unit: 'VA', ct: true }),
    reactive_power: field('int16', [28, 32, 44], { ...POWER, unit: 'var' }),
    energy_export: field('uint32', [38, 54, 60], { ...ENERGY, directional: true }),
    energy_import: field('uint32', [46, 54, 68], { ...ENERGY, directional: true }),
  },
};

/** The models of a row differ only in the phases that they fill in. */
const MODELS: { kind: SunspecKind; floats: boolean; ids: number[] }[] = [
  { kind: 'inverter', floats: false, ids: [101, 102, 103] },
  { kind: 'inverter', floats: true, ids: [111, 112, 113] },
  { kind: 'meter', floats: false, ids: [201, 202, 203, 204] },
  { kind: 'meter', floats: true, ids: [211, 212, 213, 214] },
];

export function kindOf(id: number): SunspecKind | undefined {
  return MODELS.find(({ ids }) => ids.includes(id))?.kind;
}

/** The points that lie within a model's reported length, at their addresses. */
export function sunspecPoints({ id, address, length }: Model): Record<string, PointSettings> {
  const row = MODELS.find(({ ids }) => ids.includes(id));
  const all = row ? Object.entries(pointsAt(address, row.kind, row.floats)) : [];
  return Object.fromEntries(all.filter(([, point]) => spanOf(point).end <= address + HEADER_REGISTERS + length));
}

/** Every point of a kind, laid out as in the model that takes the most to read. */
export function widestSunspecPoints(kind: SunspecKind): Record<string, PointSettings> {
  return pointsAt(0, kind, true);
}

function pointsAt(start: number, kind: SunspecKind, floats: boolean): Record<string, PointSettings> {
  const pointOf = ({ type, offsets: [integer, factor, float], keys }: Field): PointSettings => {
    const point = { ...keys, table: 'holding', address: start + (floats ? float : integer) } as const;
    if (factor === undefined) return { ...point, type };
    if (floats) return { ...point, type: 'float32' };
    return { ...point, type, scale_factor_address: start + factor, invalid: UNIMPLEMENTED[type] };
  };
  return Object.fromEntries(Object.entries(FIELDS[kind]).map(([name, one]) => [name, pointOf(one)]));
}

function field(type: Field['type'], offsets: Offsets, keys: Field['keys']): Field {
  return { type, offsets, keys };
}

/** Three fields that follow each other and share a scale factor. */
function phases(name: string, { type, offsets: [integer, factor, float], keys }: Field): Record<string, Field> {
  return Object.fromEntries(
    [0, 1, 2].map((i) => [`${name}_l${i + 1}`, field(type, [integer + i, factor, float + 2 * i], keys)]),
  );
}
