import { polynomial, type Term } from '../sparse/terms.ts';
import type { End } from './ends.ts';
import type { Bus } from './network.ts';

/** In these terms the angle of bus `n` is variable `2n`, and its voltage `2n + 1`. All is in per unit. */
export type Powers = { p: Term; q: Term };

/** What flows into the end of a branch. */
export function endPowers({ bus, far, g, b, gFar, bFar }: End): Powers {
  const variables = [2 * bus, 2 * bus + 1, 2 * far, 2 * far + 1];
  return { p: flowTerm(variables, g, gFar, bFar), q: flowTerm(variables, -b, -bFar, gFar) };
}

/** What a bus's shunt draws. */
export function shuntPowers({ shuntMw, shuntMvar }: Bus, bus: number, baseMva: number): Powers {
  return {
    p: polynomial(2 * bus + 1, [0, 0, shuntMw / baseMva]),
    q: polynomial(2 * bus + 1, [0, 0, -shuntMvar / baseMva]),
  };
}

/** own·v² + v·w·(inPhase·cos θ + quadrature·sin θ), where w is the far voltage and θ the angle across. */
function flowTerm(variables: number[], own: number, inPhase: number, quadrature: number): Term {
  const [gradient, hessian] = [new Array<number>(4).fill(0), new Array<number>(16).fill(0)];
  return {
    variables,
    gradient,
    hessian,
    at(x) {
      const angle = x[variables[0]!]! - x[variables[2]!]!;
      const v = x[variables[1]!]!;
      const w = x[variables[3]!]!;
      const cos = Math.cos(angle);
      const sin = Math.sin(angle);
      const wave = inPhase * cos + quadrature * sin;
      const slope = quadrature * cos - inPhase * sin;
      gradient[0] = v * w * slope;
      gradient[1] = 2 * own * v + w * wave;
      gradient[2] = -v * w * slope;
      gradient[3] = v * wave;
      hessian[0] = hessian[10] = -v * w * wave;
      hessian[2] = hessian[8] = v * w * wave;
      hessian[1] = hessian[4] = w * slope;
      hessian[6] = hessian[9] = -w * slope;
      hessian[3] = hessian[12] = v * slope;
      hessian[11] = hessian[14] = -v * slope;
      hessian[7] = hessian[13] = wave;
      hessian[5] = 2 * own;
      return own * v * v + v * w * wave;
    },
  };
}
