/** `to = from × scale + offset` */
export type Conversion = { scale: number; offset: number };

type Unit = Conversion & { quantity: string };

const PREFIXES = { m: 1e-3, '': 1, k: 1e3, M: 1e6, G: 1e9 };
const PREFIXED = ['W', 'Wh', 'VA', 'VAh', 'var', 'varh', 'V', 'A', 'Hz', 'Pa'];

const UNITS = new Map<string, Unit>([
  ...PREFIXED.flatMap((quantity) =>
    Object.entries(PREFIXES).map(([prefix, scale]): [string, Unit] => [
      prefix + quantity,
      { quantity, scale, offset: 0 },
    ]),
  ),
  ['bar', { quantity: 'Pa', scale: 1e5, offset: 0 }],
  ['degC', { quantity: 'degC', scale: 1, offset: 0 }],
  ['degF', { quantity: 'degC', scale: 5 / 9, offset: -160 / 9 }],
  ['K', { quantity: 'degC', scale: 1, offset: -273.15 }],
]);

/** A unit's standard spelling: `°F` is `degF`, and `KWH` is `kWh`. Any other text, such as `mw`, stays as it is. */
export function standardUnit(typed: string): string {
  const text = typed.trim();
  const [, scale] = /^(?:deg(?:rees?)?[ _]?|°|º)?([cf])(?:elsius|ahrenheit)?$/i.exec(text) ?? [];
  if (scale) return `deg${scale.toUpperCase()}`;
  const [only, other] = [...UNITS.keys()].filter((unit) => unit.toLowerCase() === text.toLowerCase());
  return only !== undefined && other === undefined ? only : text;
}

/** Undefined where the two are not known to measure the same thing. */
export function conversion(from: string, to: string): Conversion | undefined {
  if (standardUnit(from) === standardUnit(to)) return { scale: 1, offset: 0 };
  const [a, b] = [UNITS.get(standardUnit(from)), UNITS.get(standardUnit(to))];
  if (!a || a.quantity !== b?.quantity) return undefined;
  return { scale: a.scale / b.scale, offset: (a.offset - b.offset) / b.scale };
}
