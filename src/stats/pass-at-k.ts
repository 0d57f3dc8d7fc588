/** The chance that `k` draws without replacement from `total` all come from `some` of them. */
export function chanceOfAll(some: number, total: number, k: number): number {
  let chance = 1
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, some - drawn) / (total - drawn)
  return chance
}

/** The unbiased estimate that at least one of `k` trials passes. */
export function passAtK(passed: number, trials: number, k: number): number {
  return 1 - chanceOfAll(trials - passed, trials, k)
}

/** The unbiased estimate that all of `k` trials pass. */
export function passHatK(passed: number, trials: number, k: number): number {
  return chanceOfAll(passed, trials, k)
}
