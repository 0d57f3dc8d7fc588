/** The chance that `count` or more of these independent events happen. */
export function chanceOfAtLeast(count: number, chances: readonly number[]): number {
  // The chance of each exact number below `count`.
  const exactly = Array.from({ length: count }, (_, at) => Number(at === 0))
  for (const chance of chances) {
    for (let at = count - 1; at >= 0; at--) {
      exactly[at] = (exactly[at] ?? 0) * (1 - chance) + (exactly[at - 1] ?? 0) * chance
    }
  }
  return exactly.reduce((left, chance) => left - chance, 1)
}
