import { type NumberType, ORDERS, type Order, widthOf } from '../../drivers/modbus/points/layout.ts';
import type { Entry } from './entries.ts';
import { readWhole } from './numbers.ts';
import { BadRow, type Reading } from './reading.ts';

/** `order` is there only where the type's spelling states it, and `registers` only for a string. */
export type Format = { type: NumberType | 'bool' | 'string'; order?: Order; registers?: number };

const SPELLINGS: [Format['type'], RegExp][] = [
  ['bool', /^(bool(ean)?|bit|coil|binary|digital)$/],
  ['int16', /^(signed)?short$/],
  ['uint16', /^(word|(u|unsigned)short|unsignedword)$/],
  ['int32', /^(dint|(signed)?long)$/],
  ['uint32', /^(dword|udint|(u|unsigned)long)$/],
  ['int64', /^(lint|longlong)$/],
  ['uint64', /^(ulint|[lq]word)$/],
  ['float32', /^(32(bits?)?)?(ieee(754)?)?(f|fp|flt|float(ing(point)?)?|real|single|ieee(754)?)(32(bits?)?)?$/],
  ['float64', /^(double|lreal|(f|fp|float|real|double)64|64(bits?)?(float(ingpoint)?|real|double))$/],
];

/** The codes of Python's struct module. */
const STRUCT: Record<string, NumberType> = {
  h: 'int16',
  H: 'uint16',
  i: 'int32',
  I: 'uint32',
  l: 'int32',
  L: 'uint32',
  q: 'int64',
  Q: 'uint64',
  f: 'float32',
  d: 'float64',
};

/** The counts of registers that the row's size may stand for: two of them where it may be in bytes. */
function sizesOf({ at, cells: { size } }: Entry, reading: Reading): number[] | undefined {
  if (!size) return undefined;
  const [, digits = '', word = ''] = /^(.*?) ?(bytes?|bits?|words?|reg[a-z]*)?$/i.exec(size.text) ?? [];
  const count = readWhole('size', digits, at, reading);
  const unit = word || size.heading;
  if (/bit/i.test(unit)) return [Math.ceil(count / 16)];
  if (/byte/i.test(unit)) return [Math.ceil(count / 2)];
  return /reg|word/i.test(unit) || count % 2 === 1 ? [count] : [count, count / 2];
}

/** `range` is how many registers the row's address spans, where it is a range. */
export function readFormat(text: string, entry: Entry, range: number | undefined, reading: Reading): Format {
  const stated = sizesOf(entry, reading);
  if (range !== undefined && stated && !stated.includes(range))
    throw new BadRow(`the size "${entry.cells.size?.text}" does not fit the ${range} registers of its address`);
  const sizes = range === undefined ? stated : [range];
  const format = struct(text) ?? spelled(text, sizes?.length === 1 ? sizes[0] : undefined);
  if (sizes && !sizes.includes(widthOf(format)))
    throw new BadRow(`"${text}" takes ${widthOf(format)} of the registers, and the row gives it ${sizes.join(' or ')}`);
  return format;
}

function struct(text: string): Format | undefined {
  const [, mark, count = '1', code = ''] = /^([<>!=@]) ?(\d+)?(\S)$/.exec(text) ?? [];
  if (!mark) return undefined;
  if (code === 's' && Number(count) % 2 === 0) return { type: 'string', registers: Number(count) / 2 };
  const type = STRUCT[code];
  if (!type || count !== '1') throw new BadRow(`the format "${text}" is not one value of whole registers`);
  if (mark === '=' || mark === '@') throw new BadRow(`the order of "${text}" depends on the host; use > or <`);
  return { type, order: mark === '<' ? 'DCBA' : 'ABCD' };
}

function spelled(text: string, size: number | undefined): Format {
  const plain = text.toLowerCase().replace(/[\s_()[\],.-]/g, '');
  const order = ORDERS.find((letters) => plain.endsWith(letters.toLowerCase()));
  const word = order ? plain.slice(0, -4) : plain.replace(/(?<=int\d\d)t$/, '');

  if (/^(string|str|ascii|text|utf8|char)\d*$/.test(word)) {
    // modbus_tk's string[12] counts bytes. SunSpec's string(16) and others count registers.
    const [, bytes] = /^(?:string|char) ?\[(\d+)\]$/i.exec(text) ?? [];
    const registers = size ?? (bytes === undefined ? undefined : Math.ceil(Number(bytes) / 2));
    if (registers === undefined)
      throw new BadRow(`the length of "${text}" is not clear; give it in a column named Registers`);
    return { type: 'string', order, registers };
  }
  const known = word.length > 1 && SPELLINGS.find(([, pattern]) => pattern.test(word));
  if (known) return { type: known[0], order };

  const [, before, letters = '', bits = before, after = ''] =
    /^(?:(16|32|64)(?:bits?)?)?((?:unsigned|signed|[us])?(?:integer|int|i)?)(?:(16|32|64)(?:bits?)?)?(unsigned|signed|[us])?$/.exec(
      word,
    ) ?? [];
  if (letters + after === '' || word.length === 1 || /^(u.*,s|s.*,u)/.test(`${letters},${after}`))
    throw new BadRow(`the type "${text}" is none that can be imported, such as int16, uint32, float32, bool or >f`);
  const width = bits === undefined ? size : Number(bits) / 16;
  if (width !== 1 && width !== 2 && width !== 4)
    throw new BadRow(`the type "${text}" does not say how many bits it has; write it as in int16 or uint32`);
  const unsigned = letters.startsWith('u') || after.startsWith('u');
  return { type: `${unsigned ? 'u' : ''}int${16 * width}` as NumberType, order };
}

/** Undefined for "little endian", which some makers write for CDAB and others for DCBA. */
export function readOrder(text: string): Order | undefined {
  const plain = text.toLowerCase().replace(/[^a-z]/g, '');
  if (/^(big(endian)?|be|(high|hi)(word)?first|msw(first)?|hilo|highlow|ab)$/.test(plain)) return 'ABCD';
  if (/^((low|lo)(word)?first|lsw(first)?|lohi|lowhigh|wordswap(ped)?)$/.test(plain)) return 'CDAB';
  if (/^(little(endian)?|le)$/.test(plain)) return undefined;
  const order = ORDERS.find((letters) => letters.toLowerCase() === plain);
  if (!order) throw new BadRow(`the order "${text}" is none of ${ORDERS.join(', ')}`);
  return order;
}

export function wordsReversed(order: Order): Order {
  return (order.slice(2) + order.slice(0, 2)) as Order;
}
