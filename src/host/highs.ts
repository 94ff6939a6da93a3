// Loaded only in a solver thread: HiGHS keeps its thread until it is done.
import highsModule from 'highs';
import type { Solution } from '../core/linear-program.ts';
import type { Packed } from './packed-program.ts';

// The package's types describe its CommonJS build, which has the loader one level down.
const highs = await (highsModule as unknown as typeof highsModule.default)();

export function solve({ starts, indices, values, ...bounds }: Packed): Solution {
  const size = { numCols: bounds.colCost.length, numRows: bounds.rowLower.length };
  const matrix = { format: 'csr' as const, ...size, starts, indices, values };
  return highs.withModel({ ...size, ...bounds, matrix }, (model): Solution => {
    // On programs of a planner's size, presolving takes longer than it saves.
    model.options.set({ output_flag: false, presolve: 'off' });
    model.run();
    const status = model.getModelStatus();
    if (status !== highs.constants.modelStatus.optimal) {
      const [name = status] = Object.entries(highs.constants.modelStatus).find(([, code]) => code === status) ?? [];
      return { solved: false, why: `HiGHS found no optimum (${name})` };
    }
    const { colValue, rowDual } = model.getSolution();
    return { solved: true, objective: model.getObjectiveValue(), values: colValue, duals: rowDual };
  });
}
