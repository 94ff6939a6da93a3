import { z } from 'zod';
import { contingencyAnalysisJob, type Element, MAX_VIOLATIONS } from '../../grid/flow/contingencies.ts';
import { describeBranch, rowIndex } from '../../grid/network/network.ts';
import { compute } from '../compute.ts';
import { defineTool } from '../tool.ts';
import { networkInput, networkOf } from './network.ts';
import { reactiveLimits } from './power-flow.ts';
import * as view from './views.ts';

const rows = z.array(z.int()).optional().describe('rows to take out, from 1; with neither list, all that are in');

const outage = z.object({
  outage: z.string(),
  branch: z.int().optional(),
  generator: z.int().optional(),
  converged: z.boolean(),
  reason: z.string().optional(),
  lost_load_mw: z.number().optional(),
  shortfall_mw: z.number().optional().describe('asked of the reference generators above their greatest output'),
  severity: z.number().optional(),
  violation_count: z.int().optional(),
  violations: z.array(view.violationView).optional().describe(`the worst ${MAX_VIOLATIONS}`),
});

const figures = z.object({
  secure: z.boolean().describe('no outage breaks a limit, loses load or lacks a solution'),
  checked: z.int(),
  base: z.object({ lost_load_mw: z.number(), violations: z.array(view.violationView) }),
  contingencies: z.array(outage).describe('those that do harm, the worst first'),
});

export const contingencyAnalysisTool = defineTool({
  name: 'contingency_analysis',
  description: 'Takes out each branch and generator in turn (N-1), and ranks the lost load, overloads and voltages.',
  input: z.strictObject({ ...networkInput, branches: rows, generators: rows, reactive_limits: reactiveLimits }),
  output: z.object({ ...view.verdict, ...figures.partial().shape }),
  async run(input, context) {
    const network = networkOf(input, context);
    const chosen = (of: Element['of'], key: 'branches' | 'generators'): Element[] =>
      [...new Set(input[key])].map((row) => ({ of, index: rowIndex(row, network[key], of) }));
    const elements = (input.branches ?? input.generators) && [
      ...chosen('branch', 'branches'),
      ...chosen('generator', 'generators'),
    ];
    const study = await compute(context, contingencyAnalysisJob, network, {
      elements,
      reactiveLimits: input.reactive_limits,
    });
    const warnings = [...network.warnings];
    if (!study.converged) return { converged: false, reason: study.why, warnings };
    if (network.branches.every(({ ratingMva }) => ratingMva === Infinity))
      warnings.push('the case rates no branch, so no overload can show');

    const harmful = study.outages.filter(
      (own) => own.failure || own.lostLoadMw + own.shortfallMw + own.violationCount > 1e-9,
    );
    const contingencies = harmful.map(({ of, index, failure, ...harm }) => {
      const bus = view.busId(network, network.generators[index]?.bus ?? -1);
      const name = {
        outage: of === 'branch' ? describeBranch(network, index) : `generator ${index + 1} (bus ${bus})`,
        [of]: index + 1,
      };
      if (failure) return { ...name, converged: false, reason: failure };
      return {
        ...name,
        converged: true,
        lost_load_mw: view.figure(harm.lostLoadMw),
        shortfall_mw: view.figure(harm.shortfallMw),
        severity: view.figure(harm.severity),
        violation_count: harm.violationCount,
        violations: harm.violations.map((violation) => view.showViolation(network, violation)),
      };
    });
    const base = {
      lost_load_mw: view.figure(study.base.lostLoadMw),
      violations: study.base.violations.map((violation) => view.showViolation(network, violation)),
    };
    const secure = contingencies.length === 0 && base.violations.length === 0 && base.lost_load_mw === 0;
    return { converged: true, warnings, secure, checked: study.outages.length, base, contingencies };
  },
});
