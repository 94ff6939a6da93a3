/** A smooth function of a few variables. `at` gives its value, and leaves its derivatives there in the two lists. */
export type Term = {
  variables: number[];
  gradient: number[];
  /** Row by row. Absent where it is zero, or not worked out. */
  hessian?: number[];
  at(x: Float64Array): number;
};

export function linear(variables: number[], factors: number[], constant = 0): Term {
  return {
    variables,
    gradient: factors,
    at(x) {
      let value = constant;
      for (let k = 0; k < variables.length; k++) value += factors[k]! * x[variables[k]!]!;
      return value;
    },
  };
}

/** `coefficients[k]` multiplies the kth power. */
export function polynomial(variable: number, coefficients: number[]): Term {
  const [gradient, hessian] = [[0], [0]];
  return {
    variables: [variable],
    gradient,
    hessian,
    at(x) {
      let [value, slope, curve] = [0, 0, 0];
      for (let k = coefficients.length - 1; k >= 0; k--) {
        curve = curve * x[variable]! + 2 * slope;
        slope = slope * x[variable]! + value;
        value = value * x[variable]! + coefficients[k]!;
      }
      gradient[0] = slope;
      hessian[0] = curve;
      return value;
    },
  };
}

/** `scale`·(p² + q²) + `constant`, of two terms with the same variables. */
export function sumOfSquares(p: Term, q: Term, scale: number, constant: number): Term {
  const size = p.variables.length;
  const [gradient, hessian] = [new Array<number>(size).fill(0), new Array<number>(size * size).fill(0)];
  return {
    variables: p.variables,
    gradient,
    hessian,
    at(x) {
      const a = p.at(x);
      const b = q.at(x);
      for (let i = 0; i < size; i++) {
        gradient[i] = 2 * scale * (a * p.gradient[i]! + b * q.gradient[i]!);
        for (let j = 0, at = i * size; j < size; j++, at++) {
          const outer = p.gradient[i]! * p.gradient[j]! + q.gradient[i]! * q.gradient[j]!;
          hessian[at] = 2 * scale * (outer + a * (p.hessian?.[at] ?? 0) + b * (q.hessian?.[at] ?? 0));
        }
      }
      return scale * (a * a + b * b) + constant;
    },
  };
}

/** The sum of the terms, with its gradient alone. */
export function sum(terms: Term[]): Term {
  const variables = [...new Set(terms.flatMap((term) => term.variables))];
  const places = terms.map((term) => term.variables.map((variable) => variables.indexOf(variable)));
  const gradient = variables.map(() => 0);
  return {
    variables,
    gradient,
    at(x) {
      let value = 0;
      gradient.fill(0);
      for (const [index, term] of terms.entries()) {
        value += term.at(x);
        for (const [k, place] of places[index]!.entries()) gradient[place]! += term.gradient[k]!;
      }
      return value;
    },
  };
}
