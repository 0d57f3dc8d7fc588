import { chanceOfFewer } from '../gate/odds.ts'
import type { Random } from '../random.ts'
import { countOf, type Experiment } from './experiment.ts'

interface Contrast {
  /** The condition with the suspected cause. */
  exposed: Experiment
  /** The same without it. */
  spared: Experiment
  /** Earlier results without the cause, which count beside those of `spared`. */
  earlier?: readonly boolean[]
  /** The runs of `spared` are dear, so `exposed` takes many more and `spared` fewer. */
  lopsided?: boolean
  random: Random
}

/** Low, since the evidence is looked at after every round and for several causes. */
const SIGNIFICANCE = 0.003
const MIN_ROUNDS = 3
const MAX_ROUNDS = 12
/** Twelve failures against three passes is significant. */
const LOPSIDED_TURNS = 6
/** A case that fails this often without the cause does not fail "only" with it. */
const MAX_BACKGROUND = 0.25

/** Interleaves two conditions until it is clear whether the case fails only under the first. */
export async function failsOnlyWhen(contrast: Contrast): Promise<boolean> {
  const { exposed, spared, earlier = [], lopsided, random } = contrast
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    // A fixed order would line one condition up with a fault that has a period.
    const turns = [...Array<Experiment>(lopsided ? LOPSIDED_TURNS : 1).fill(exposed), spared]
    for (const experiment of random.shuffle(turns)) await experiment.run()
    const without = [...earlier, ...spared.failures]
    if (countOf(spared.failures) >= 2 && rateOf(spared.failures) > 2 * MAX_BACKGROUND) return false
    if (countOf(without) >= 3 && rateOf(without) > MAX_BACKGROUND) return false
    if (round >= 2 && rateOf(exposed.failures) < 0.3) return false
    const clear =
      rateOf(spared.failures) <= MAX_BACKGROUND &&
      fisherExact(exposed.failures, without) <= SIGNIFICANCE
    if (clear && round >= MIN_ROUNDS - Number(Boolean(lopsided))) return true
  }
  return false
}

export function rateOf(failures: readonly boolean[]): number {
  return countOf(failures) / Math.max(1, failures.length)
}

/** The chance of this many failures or more among `exposed`, were the two alike (one-sided). */
export function fisherExact(exposed: readonly boolean[], spared: readonly boolean[]): number {
  const tally = (failures: readonly boolean[]) => ({
    good: failures.length - countOf(failures),
    trials: failures.length,
  })
  return chanceOfFewer(tally(spared), tally(exposed))
}
