import uPlot from 'uplot';
import type { ChartProps } from './chart.tsx';

/** uPlot's mode in which a null spreads over the other lines' times. Without it, a line would bridge its gaps there. */
const EXPAND_NULLS = 2;

/** All on one axis of time: the lines, then the band's top and bottom. */
export function columnsOf({ lines, band, span }: Pick<ChartProps, 'lines' | 'band' | 'span'>): uPlot.AlignedData {
  const tables: uPlot.AlignedData[] = lines.map(({ times, values }) => [times, values]);
  if (band) tables.push([band.times, band.high, band.low]);
  if (span) tables.push([span]);
  return uPlot.join(
    tables,
    tables.map((table) => table.map(() => EXPAND_NULLS)),
  );
}
