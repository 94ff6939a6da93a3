export const TABLES = ['coil', 'discrete', 'input', 'holding'] as const;
export type Table = (typeof TABLES)[number];

/** The order on the wire of a value's bytes, of which A is the highest. */
export const ORDERS = ['ABCD', 'CDAB', 'BADC', 'DCBA'] as const;
export type Order = (typeof ORDERS)[number];

export const NUMBER_TYPES = ['int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64', 'float32', 'float64'] as const;
export type NumberType = (typeof NUMBER_TYPES)[number];

/** Where a value lies in a device, and how it is stored there. */
export type Layout = {
  table: Table;
  address: number;
  type: 'bool' | NumberType | 'string';
  /** The length of a string. */
  registers?: number;
  order?: Order;
  scale?: number;
  offset?: number;
  /** Bit patterns that mean "no value", highest byte first. */
  invalid?: bigint[];
};

/** The most that the protocol lets one request read. */
export const MAX_REGISTERS = 125;
export const MAX_BITS = 2000;

const WIDTHS = { bool: 1, int16: 1, uint16: 1, int32: 2, uint32: 2, int64: 4, uint64: 4, float32: 2, float64: 4 };

export function holdsBits(table: Table): boolean {
  return table === 'coil' || table === 'discrete';
}

/** How many addresses a value takes. */
export function widthOf({ type, registers = 1 }: Pick<Layout, 'type' | 'registers'>): number {
  return type === 'string' ? registers : WIDTHS[type];
}
