export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

/** `null` for no values: the mean of nothing is unknown, not zero. */
export function mean(values: readonly number[]): number | null {
  return values.length === 0 ? null : sum(values) / values.length
}

/** Linear interpolation at rank p/100 × (n − 1), as numpy's default method has it. */
export function percentile(values: readonly number[], p: number): number | null {
  const sorted = values.toSorted((a, b) => a - b)
  const rank = (p / 100) * (sorted.length - 1)
  const below = sorted[Math.floor(rank)]
  const above = sorted[Math.ceil(rank)]
  if (below === undefined || above === undefined) return null
  return below + (above - below) * (rank - Math.floor(rank))
}

export function round(value: number, digits: number): number {
  return Number(value.toFixed(digits))
}

export function significant(value: number, digits = 4): number {
  return Number(value.toPrecision(digits))
}
