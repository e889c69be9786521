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

export interface Stop {
  /** Merging goes on until there are no more clusters than this, */
  most: number;
  /** and further while two clusters' centres are nearer than this squared distance. */
  alike: number;
}

/**
 * Ward's clustering: again and again, merge the two clusters that add least to the spread within
 * clusters. Points on different `sides` never share a cluster. Gives lists of the points' places.
 */
export function ward(vectors: Vector[], sides: string[], { most, alike }: Stop): number[][] {
  const size = vectors.length;
  const apart = squaredDistances(vectors);
  const distance = (a: number, b: number) => apart[a * size + b] as number;
  const clusters = vectors.map((_, place) => ({ place, side: sides[place], points: [place] }));

  for (;;) {
    const limit = clusters.length > most ? Number.POSITIVE_INFINITY : alike;
    let [cheapest, keep, drop] = [Number.POSITIVE_INFINITY, clusters[0], clusters[0]];
    for (const a of clusters) {
      for (const b of clusters) {
        if (b === a) break;
        const between = distance(a.place, b.place);
        const cost = (between * a.points.length * b.points.length) / (a.points.length + b.points.length);
        if (cost < cheapest && between < limit && a.side === b.side) [cheapest, keep, drop] = [cost, b, a];
      }
    }
    if (!keep || !drop || keep === drop) return clusters.map(({ points }) => points);

    // The Lance–Williams update for distances between centres.
    const share = keep.points.length / (keep.points.length + drop.points.length);
    const within = share * (1 - share) * distance(keep.place, drop.place);
    for (const { place } of clusters) {
      const merged = share * distance(keep.place, place) + (1 - share) * distance(drop.place, place) - within;
      apart[keep.place * size + place] = merged;
      apart[place * size + keep.place] = merged;
    }
    keep.points.push(...drop.points);
    clusters.splice(clusters.indexOf(drop), 1);
  }
}

/** Goes feature by feature, since most pairs of names share few words. */
function squaredDistances(vectors: Vector[]): Float64Array {
  const size = vectors.length;
  const dots = new Float64Array(size * size);
  const holders = new Map<string, { place: number; value: number }[]>();
  for (const [place, vector] of vectors.entries()) {
    for (const [key, value] of vector) {
      const earlier = holders.get(key) ?? [];
      earlier.push({ place, value });
      holders.set(key, earlier);
      for (const other of earlier) {
        const at = place * size + other.place;
        dots[at] = (dots[at] as number) + value * other.value;
      }
    }
  }
  const dot = (a: number, b: number) => dots[Math.max(a, b) * size + Math.min(a, b)] as number;
  return dots.map((_, at) => {
    const [a, b] = [Math.floor(at / size), at % size];
    return dot(a, a) + dot(b, b) - 2 * dot(a, b);
  });
}
