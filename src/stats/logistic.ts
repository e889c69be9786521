/** One observation: its features, the log-odds that it starts from, and its outcome. */
export interface Row {
  features: Float64Array;
  offset: number;
  positive: boolean;
}

export interface Fit {
  /** The log-odds of a row under the fitted weights. */
  odds(row: Row): number;
  /** The same for a row of the fit, as if it had been left out of it. */
  oddsWithout(row: Row): number;
}

const STEPS = 6;
/** A full step can overshoot where the outcomes are all alike. */
const LONGEST_STEP = 2;

export function sigmoid(odds: number): number {
  return 1 / (1 + Math.exp(-odds));
}

/**
 * Ridge logistic regression by Fisher scoring. Each outcome is taken to be wrong with the chance
 * `noise`, so that a few wrong ones do not drag the fit. `penalties` has one entry a feature.
 */
export function fitLogistic(rows: Row[], penalties: number[], noise: number): Fit {
  const size = penalties.length;
  const weights = new Float64Array(size);
  const odds = ({ features, offset }: Row) => offset + dot(features, weights);
  const pull = (row: Row) => {
    const clean = sigmoid(odds(row));
    const chance = noise + (1 - 2 * noise) * clean;
    const slope = (1 - 2 * noise) * clean * (1 - clean);
    const scale = slope / (chance * (1 - chance));
    return { score: (Number(row.positive) - chance) * scale, information: slope * scale };
  };

  const matrix = new Float64Array(size * size);
  for (let step = 0; step < STEPS; step++) {
    matrix.fill(0);
    const gradient = weights.map((weight, i) => -weight * (penalties[i] as number));
    for (const [i, penalty] of penalties.entries()) matrix[i * size + i] = penalty;
    for (const row of rows) {
      const { score, information } = pull(row);
      const { features } = row;
      for (let i = 0; i < size; i++) {
        const own = features[i] as number;
        (gradient[i] as number) += score * own;
        for (let j = 0; j <= i; j++)
          (matrix[i * size + j] as number) += information * own * (features[j] as number);
      }
    }
    factor(matrix, size);
    const move = backward(matrix, forward(matrix, gradient));
    const shrink = Math.min(1, LONGEST_STEP / Math.hypot(...move));
    for (let i = 0; i < size; i++) (weights[i] as number) += shrink * (move[i] as number);
  }

  return {
    odds,
    // One Newton step away from the full fit (Pregibon, 1981), which spares a fit for each row.
    oddsWithout(row) {
      const { score, information } = pull(row);
      const solved = forward(matrix, row.features);
      const leverage = dot(solved, solved);
      return odds(row) - (leverage * score) / Math.max(0.1, 1 - leverage * information);
    },
  };
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] as number) * (b[i] as number);
  return total;
}

/** Replaces the lower triangle of a positive definite matrix with its Cholesky factor L. */
function factor(matrix: Float64Array, size: number): void {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = matrix[i * size + j] as number;
      for (let k = 0; k < j; k++) rest -= (matrix[i * size + k] as number) * (matrix[j * size + k] as number);
      matrix[i * size + j] = i === j ? Math.sqrt(rest) : rest / (matrix[j * size + j] as number);
    }
  }
}

/** Solves L x = b. */
function forward(lower: Float64Array, b: Float64Array): Float64Array {
  const x = b.slice();
  for (let i = 0, size = x.length; i < size; i++) {
    for (let k = 0; k < i; k++) (x[i] as number) -= (lower[i * size + k] as number) * (x[k] as number);
    (x[i] as number) /= lower[i * size + i] as number;
  }
  return x;
}

/** Solves Lᵀ x = b, in place. */
function backward(lower: Float64Array, x: Float64Array): Float64Array {
  for (let size = x.length, i = size - 1; i >= 0; i--) {
    for (let k = i + 1; k < size; k++) (x[i] as number) -= (lower[k * size + i] as number) * (x[k] as number);
    (x[i] as number) /= lower[i * size + i] as number;
  }
  return x;
}
