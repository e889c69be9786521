/** The 97.5th percentile of the standard normal distribution. */
const Z = 1.959963984540054;

/** Wilson's 95% interval for a share of `k` in `n`. `k` may be a mean over repeats. */
export function wilson(k: number, n: number): [low: number, high: number] {
  if (n === 0) return [0, 1];
  const centre = (k + Z ** 2 / 2) / (n + Z ** 2);
  const half = (Z * Math.sqrt((k * (n - k)) / n + Z ** 2 / 4)) / (n + Z ** 2);
  return [k === 0 ? 0 : centre - half, k === n ? 1 : centre + half];
}
