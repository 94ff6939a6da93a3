import { NUMBER_TYPES, type NumberType, ORDERS, type Order, widthOf } from '../../../drivers/modbus/points/layout.ts';
import type { Cell, ReadResult } from '../../../drivers/modbus/probe/read.ts';
import { print, printJson, table } from '../output.ts';
import { type BusOptions, probeModbus } from './request.ts';

export async function read(device: string | undefined, options: BusOptions): Promise<void> {
  for await (const result of probeModbus<ReadResult>('read', device, options)) {
    if (options.json) printJson(result);
    else print(...lines(result));
  }
}

function lines({ bus, unit_id, table: name, cells }: ReadResult): string[] {
  const heading = `unit ${unit_id} at ${bus}, ${name} table. A site file takes the ADDRESS; most manuals print the other.`;
  if (cells.every(({ values }) => values === undefined)) {
    return [
      heading,
      '',
      ...table([['ADDRESS', 'MANUAL', 'BIT'], ...cells.map((cell) => [...place(cell), `${cell.raw}`])]),
    ];
  }
  const wide = [2, 4].map((width) => wideValues(cells, width)).filter((rows) => rows.length > 1);
  return [heading, ...[words(cells), ...wide].flatMap((rows) => ['', ...table(rows)])];
}

function place({ address, register, reference }: Cell): string[] {
  return [`${address}`, `${register} or ${reference}`];
}

function hex({ raw }: Cell): string {
  return Number(raw).toString(16).toUpperCase().padStart(4, '0');
}

function shown({ values }: Cell, type: NumberType, order: Order): string {
  return String(values?.[type]?.[order] ?? '-');
}

function words(cells: Cell[]): string[][] {
  const text = (cell: Cell): string =>
    Buffer.from(hex(cell), 'hex')
      .toString('latin1')
      .replace(/[^!-~]/g, '.');
  const numbers = (['ABCD', 'BADC'] as const).flatMap((order) =>
    (['uint16', 'int16'] as const).map((type) => ({ type, order })),
  );
  return [
    [
      'ADDRESS',
      'MANUAL',
      'HEX',
      'TEXT',
      ...numbers.map(({ type, order }) => (order === 'ABCD' ? type : `${type} ${order}`)),
    ],
    ...cells.map((cell) => [
      ...place(cell),
      hex(cell),
      text(cell),
      ...numbers.map(({ type, order }) => shown(cell, type, order)),
    ]),
  ];
}

/** Every address starts a row, since a value need not begin where the read did. */
function wideValues(cells: Cell[], width: number): string[][] {
  const types = NUMBER_TYPES.filter((type) => widthOf({ type }) === width).reverse();
  const rows = cells.slice(0, Math.max(0, cells.length - width + 1)).flatMap((cell, index) => {
    const raw = cells
      .slice(index, index + width)
      .map(hex)
      .join(' ');
    return ORDERS.map((order) => [
      ...(order === 'ABCD' ? [`${cell.address}`, raw] : ['', '']),
      order,
      ...types.map((type) => shown(cell, type, order)),
    ]);
  });
  return [['ADDRESS', 'HEX', 'ORDER', ...types], ...rows];
}
