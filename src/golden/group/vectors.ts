/** Weights by feature. */
export type Vector = Map<string, number>;

export function dot(a: Vector, b: Vector): number {
  let total = 0;
  for (const [feature, weight] of a) total += weight * (b.get(feature) ?? 0);
  return total;
}

function centreOf(vectors: Vector[]): Vector {
  const centre: Vector = new Map();
  for (const vector of vectors) {
    for (const [feature, weight] of vector) {
      centre.set(feature, (centre.get(feature) ?? 0) + weight / vectors.length);
    }
  }
  return centre;
}

/** Measures squared distances from the centre of these vectors. */
export function distanceFrom(vectors: Vector[]): (vector: Vector) => number {
  const centre = centreOf(vectors);
  const square = dot(centre, centre);
  return (vector) => dot(vector, vector) - 2 * dot(vector, centre) + square;
}
