import { InvalidInput } from '../core/errors.ts';
import type { Row } from './sheet.ts';
import { tableNamed } from './tables.ts';

/** What a column may be called, in lower case and without spaces, punctuation or anything in brackets. */
const HEADINGS = {
  point: /^volttronpointname$/,
  name: /^((register|point|parameter|variable|signal|tag|field|data)?name|parameters?|variable|signal|tag|point|datapoint|label|measurement|measurand|item)$/,
  description: /^((register|point|parameter)?description|desc|meaning|notes?|comments?|remarks?)$/,
  address:
    /^(modbus|modicon|point|data|start(ing)?|wire|pdu|protocol|plc|hex|dec(imal)?)*((register|reg)(address|addr|number|no|nr)?|address|addr|adr)(hex(adecimal)?|dec(imal)?|range|(0|1|zero|one)based)*$|^(hex|dec)$/,
  type: /^(data|value|variable|number)?(type|format)$/,
  table: /^(modbus)?(table|(register|reg|object|memory)(type|table|area)|area)$/,
  function: /^(modbus|read)?(fc|(function|func)(codes?)?)$/,
  access: /^(rw|rorw|rwr|readwrite|access(type|mode|rights?|level)?|permissions?|attributes?)$/,
  writable: /^write?able$/,
  unit: /^(engineering|eng|data|physical)?(units?|uom|unitofmeasure(ment)?)$/,
  scale: /^(scal(e|ing)(factor)?|factor|gain|coefficient|sf)$/,
  multiplier: /^(multiplier|multiplyby|resolution)$/,
  divisor: /^(divisor|divider|divideby)$/,
  offset: /^(value)?offset$/,
  size: /^((data|register)?(size|length)|len|(n[or]|num(ber)?)?(of)?(registers|regs|words|bytes)|(register|word)?count|quantity|qty)(in)?(registers|words|bytes)?$/,
  order: /^((byte|word)order|endian(n?ess)?)$/,
  bit: /^bit(number|no|position|index)?$/,
  invalid: /^(invalid|nan|sentinel)(value)?$/,
  mixed: /^mixed(endian)?$/,
  transform: /^transform$/,
};

/** A column whose heading has one of these words may change the values, so it cannot be passed over. */
const WEIGHTY =
  /scal|factor|gain|multipl|divi|decimal|exponent|formula|conver|offset|swap|endian|mask|\b(un)?sign(ed)?\b|\bbits?\b|\bratio\b|\b(slave|unit) ?id\b/i;

export type Role = keyof typeof HEADINGS;
export type Dialect = 'volttron' | 'modbus_tk' | 'table';
export type Column = { index: number; heading: string; role: Role | undefined };

export function plainHeading(heading: string): string {
  return heading.toLowerCase().replace(/\([^()]*\)|\[[^[\]]*\]|[^\p{L}\p{N}]/gu, '');
}

function roleOf(heading: string): Role | undefined {
  const plain = plainHeading(heading);
  return (Object.keys(HEADINGS) as Role[]).find((role) => HEADINGS[role].test(plain));
}

export function isHeader(cells: string[]): boolean {
  const roles = new Set(cells.map(roleOf));
  const names = roles.has('point') || roles.has('name') || roles.has('description');
  const places = roles.has('address') || roles.has('offset');
  return (places && (names || roles.has('type'))) || isRegistry(cells);
}

/** The modbus_tk file that names and selects the registers of a map. */
export function isRegistry(cells: string[]): boolean {
  return has(cells, 'volttronpointname', 'registername');
}

export function dialectOf({ cells }: Row): Dialect {
  if (has(cells, 'volttronpointname', 'modbusregister', 'pointaddress')) return 'volttron';
  const foreign: (Role | undefined)[] = ['scale', 'multiplier', 'divisor', 'function', 'access', 'order', 'size'];
  const isMap = has(cells, 'registername', 'address', 'type') && !cells.some((cell) => foreign.includes(roleOf(cell)));
  return isMap && (has(cells, 'writable') || has(cells, 'transform')) ? 'modbus_tk' : 'table';
}

function has(cells: string[], ...headings: string[]): boolean {
  const plain = cells.map(plainHeading);
  return headings.every((heading) => plain.includes(heading));
}

/** The columns that hold anything. */
export function readColumns(header: Row, rows: Row[], dialect: Dialect): Column[] {
  const data = rows.filter(({ cells }) => cells.filter(Boolean).length > 1 && !isHeader(cells));
  const valuesOf = (index: number): string[] => data.map(({ cells }) => cells[index] ?? '').filter(Boolean);
  const columns = header.cells
    .map((heading, index): Column => ({ index, heading, role: roleByValues(heading, valuesOf(index), dialect) }))
    .filter(({ index }) => valuesOf(index).length > 0);
  const withRole = (...roles: Role[]): Column[] => columns.filter(({ role }) => role && roles.includes(role));

  const [offset] = withRole('offset');
  const [address] = withRole('address');
  if (offset && !address) offset.role = 'address';
  else if (offset && address && movesWith(offset, address, data)) columns.splice(columns.indexOf(offset), 1);
  if (withRole('point', 'name').length === 0)
    for (const first of withRole('description').slice(0, 1)) first.role = 'name';
  for (const further of withRole('name').slice(1)) further.role = 'description';

  const single = (Object.keys(HEADINGS) as Role[]).filter((role) => role !== 'address' && role !== 'description');
  for (const [first, second] of [...single.map((role) => withRole(role)), withRole('scale', 'multiplier', 'divisor')]) {
    if (!first || !second) continue;
    const both = `"${first.heading}" and "${second.heading}"`;
    throw new InvalidInput(`${header.at}: the columns ${both} both give the ${first.role}; rename or delete one`);
  }
  const weighty = columns.find(({ role, heading }) => role === undefined && WEIGHTY.test(heading));
  if (weighty) {
    throw new InvalidInput(
      `${header.at}: the column "${weighty.heading}" may change the values, and is not understood; ` +
        'rename it to Scale, Multiplier, Divisor, Value offset, Bit or Byte order if it is one, or else delete it',
    );
  }
  return columns;
}

/** Some headings mean different things in different manuals, and the cells under them tell which. */
function roleByValues(heading: string, values: string[], dialect: Dialect): Role | undefined {
  if (dialect === 'volttron' && plainHeading(heading) === 'modbusregister') return 'type';
  const role = roleOf(heading);
  if ((role === 'scale' || role === 'multiplier') && /\^|exp|power|div|[/÷]/i.test(heading)) return undefined;
  const numeric = values.some((value) => /^(fc ?|[$#])?\d/i.test(value));
  if (role === 'type' && values.every(tableNamed)) return 'table';
  if (role === 'function' && !numeric && !values.some(tableNamed)) return 'description';
  if (!numeric && /^(register|quantity)$/.test(plainHeading(heading))) return 'name';
  return role;
}

/** An "Offset" that rises with the address is a place in a block, and nothing to add to the value. */
function movesWith(offset: Column, address: Column, rows: Row[]): boolean {
  const pairs = rows
    .filter(({ cells }) => cells[offset.index])
    .map(
      ({ cells }) =>
        [offset, address].map(({ index }) => Number(/^\w+/.exec(cells[index] ?? '')?.[0])) as [number, number],
    );
  const steps = pairs.slice(1).map(([nextOffset, nextAddress], index) => {
    const [lastOffset, lastAddress] = pairs[index] as [number, number];
    return nextOffset !== lastOffset && nextOffset - lastOffset === nextAddress - lastAddress;
  });
  return 2 * steps.filter(Boolean).length >= Math.max(1, steps.length);
}
