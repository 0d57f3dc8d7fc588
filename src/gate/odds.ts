// If nothing changed, a case's trials in the baseline and in the run are interchangeable. Every
// test of the gate asks how often they would then fall as badly as they did.

export interface Tally {
  good: number
  trials: number
}

/** Fisher's exact test, one-sided: the chance of this few good trials after, or fewer. */
export function chanceOfFewer(before: Tally, after: Tally): number {
  const total = before.trials + after.trials
  const good = before.good + after.good
  let chance = 0
  for (let count = Math.max(0, good - before.trials); count <= after.good; count++) {
    const ways = logChoose(after.trials, count) + logChoose(before.trials, good - count)
    chance += Math.exp(ways - logChoose(total, good))
  }
  return chance
}

function logChoose(total: number, picked: number): number {
  let sum = 0
  for (let at = 0; at < picked; at++) sum += Math.log((total - at) / (at + 1))
  return sum
}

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
