/**
 * P(T ≤ t) for a whole number of degrees of freedom, by the finite series of Abramowitz and
 * Stegun, 26.7.3 and 26.7.4.
 */
export function studentCdf(t: number, degrees: number): number {
  const angle = Math.atan(t / Math.sqrt(degrees))
  const cos = Math.cos(angle)
  const odd = degrees % 2 === 1
  let term = odd ? cos : 1
  let series = 0
  for (let power = odd ? 1 : 0; power <= degrees - 2; power += 2) {
    series += term
    term *= (cos * cos * (power + 1)) / (power + 2)
  }
  const swept = Math.sin(angle) * series
  return (1 + (odd ? (2 / Math.PI) * (angle + swept) : swept)) / 2
}

/** The t for which `studentCdf(t, degrees)` is `probability`. */
export function studentQuantile(probability: number, degrees: number): number {
  // Halving the angle, not t, needs no guess at an upper bound.
  const toT = (angle: number): number => Math.sqrt(degrees) * Math.tan(angle)
  let [low, high] = [-Math.PI / 2, Math.PI / 2]
  for (let step = 0; step < 48; step++) {
    const middle = (low + high) / 2
    if (studentCdf(toT(middle), degrees) < probability) low = middle
    else high = middle
  }
  return toT((low + high) / 2)
}
