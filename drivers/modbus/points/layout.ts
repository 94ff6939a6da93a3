export const TABLES = ['coil', 'discrete', 'input', 'holding'] as const;
export type Table = (typeof TABLES)[number];

export const READ_FUNCTIONS = { coil: 1, discrete: 2, holding: 3, input: 4 } as const;

/** The order on the wire of a value's bytes, of which A is the highest. */
export const ORDERS = ['ABCD', 'CDAB', 'BADC', 'DCBA'] as const;
export type Order = (typeof ORDERS)[number];

export const NUMBER_TYPES = ['int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64', 'float32', 'float64'] as const;
export type NumberType = (typeof NUMBER_TYPES)[number];

/** Vendors' own formats, which are only ever read. */
export const VENDOR_TYPES = ['mod10k', 'four_quadrant_pf'] as const;
export type VendorType = (typeof VENDOR_TYPES)[number];

/** Where a value lies in a device, and how it is stored there. */
export type Layout = {
  table: Table;
  address: number;
  type: 'bool' | NumberType | VendorType | 'string';
  /** The length of a string or a mod10k. */
  registers?: number;
  /** The one bit of a register that a bool is; 0 is the lowest. */
  bit?: number;
  order?: Order;
  scale?: number;
  offset?: number;
  /** A register of the same table that holds a power of ten to multiply by. */
  scale_factor_address?: number;
  /** A register of the same table that holds a number to divide by. */
  divisor_address?: number;
  /** The places to round to, where the scale would give decimals with no end. */
  decimals?: number;
  /** What each code stands for. */
  values?: Record<string, string>;
  /** Bit patterns that mean "no value", highest byte first. */
  invalid?: bigint[];
};

/** The addresses from `start` up to, and not including, `end`. */
export type Span = { start: number; end: number };

/** The most that the protocol lets one request read. */
export const MAX_REGISTERS = 125;
export const MAX_BITS = 2000;
export const LAST_ADDRESS = 65_535;

const WIDTHS = {
  bool: 1,
  int16: 1,
  uint16: 1,
  int32: 2,
  uint32: 2,
  int64: 4,
  uint64: 4,
  float32: 2,
  float64: 4,
  four_quadrant_pf: 2,
  mod10k: 2,
  string: 1,
};

export function holdsBits(table: Table): boolean {
  return table === 'coil' || table === 'discrete';
}

export function isInteger(type: Layout['type']): boolean {
  return /^u?int/.test(type);
}

/** How many addresses a value takes. */
export function widthOf({ type, registers }: Pick<Layout, 'type' | 'registers'>): number {
  return (type === 'string' || type === 'mod10k' ? registers : undefined) ?? WIDTHS[type];
}

/** The register that scales a value, if one does. */
export function factorAddress(layout: Layout): number | undefined {
  return layout.scale_factor_address ?? layout.divisor_address;
}

/** What one request must cover: a factor from another request may belong to another value. */
export function spanOf(layout: Layout): Span {
  const { address } = layout;
  const factor = factorAddress(layout) ?? address;
  return { start: Math.min(address, factor), end: Math.max(address + widthOf(layout), factor + 1) };
}
