import type { Random } from '../random.ts'
import { repeatUntilClear, tallyOf, weigh } from '../stats/worse.ts'
import { countOf, type Experiment } from './experiment.ts'

interface ExperimentPair {
  /** The condition with the suspected cause. */
  exposed: Experiment
  /** The same without it. */
  spared: Experiment
  /** Earlier results without the cause, which count beside those of `spared`. */
  earlier?: readonly boolean[]
  /** The runs of `spared` are dear, so `exposed` takes many more and `spared` fewer. */
  lopsided?: boolean
  /** The failure is known to be rare, so it takes many more runs to tell. */
  patient?: boolean
  random: Random
}

/** Low, since the evidence is looked at after every round and for several causes. */
const SIGNIFICANCE = 0.003
const MIN_ROUNDS = 3
const MAX_ROUNDS = 12
/** Enough for a failure that comes once in ten runs. */
const PATIENT_ROUNDS = 120
/** Twelve failures against three passes is significant. */
const LOPSIDED_TURNS = 6
/** A case that fails this often without the cause does not fail "only" with it. */
const MAX_BACKGROUND = 0.25

/** Interleaves two conditions until it is clear whether the case fails only under the first. */
export async function failsOnlyWhen(contrast: ExperimentPair): Promise<boolean> {
  const { exposed, spared, earlier = [], lopsided, patient, random } = contrast
  const turns = [...Array<Experiment>(lopsided ? LOPSIDED_TURNS : 1).fill(exposed), spared]
  const rounds = patient ? PATIENT_ROUNDS : MAX_ROUNDS
  const most = {
    before: earlier.length + spared.failures.length + rounds,
    after: exposed.failures.length + rounds * (turns.length - 1),
  }
  async function runRound(): Promise<void> {
    // A fixed order would line one condition up with a fault that has a period.
    for (const experiment of random.shuffle(turns)) await experiment.run()
  }
  const background = (): number =>
    patient ? MAX_BACKGROUND * shareFailed(exposed.failures) : MAX_BACKGROUND
  function look() {
    const without = [...earlier, ...spared.failures]
    const failsAnyway =
      (countOf(spared.failures) >= 2 && shareFailed(spared.failures) > 2 * background()) ||
      (countOf(without) >= 3 && shareFailed(without) > background())
    const sides = { before: tallyOf(without), after: tallyOf(exposed.failures) }
    return failsAnyway ? [] : [{ ...sides, level: SIGNIFICANCE, most }]
  }

  for (let round = 1; round <= MIN_ROUNDS - Number(Boolean(lopsided)); round++) {
    await runRound()
    if (round >= 2 && look().every((sides) => weigh(sides, sides) === 'held')) return false
  }
  const worse = await repeatUntilClear(look, runRound)
  return worse.length > 0 && shareFailed(spared.failures) <= background()
}

export function shareFailed(failures: readonly boolean[]): number {
  return countOf(failures) / Math.max(1, failures.length)
}
