/** Wilson's score interval for a proportion (Wilson 1927), at 95% by default. */
export function wilsonInterval(hits: number, total: number, z = 1.96): [number, number] {
  if (total === 0) return [0, 1]
  const rate = hits / total
  const spread = (z * z) / total
  const centre = (rate + spread / 2) / (1 + spread)
  const half = (z * Math.sqrt((rate * (1 - rate) + spread / 4) / total)) / (1 + spread)
  return [Math.max(0, centre - half), Math.min(1, centre + half)]
}
