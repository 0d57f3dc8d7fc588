import type { Defect } from '../../src/causes.ts'
import { freshNonce } from '../../src/client/cache-mode.ts'
import { chanceOfWorse, repeatUntilClear, type Tally, tallyOf } from '../../src/stats/worse.ts'
import type { LongPrefix, ProbeReply } from './long-prefix.ts'
import { type CodeProbe, gravest } from './probe.ts'

// A cold probe costs a whole prefill, so one is sent only to explain a warm probe's failure.

const SIGNIFICANCE = 0.01
const MAX_COLD = 12
/** A warm probe costs next to nothing. */
const WARM_PER_COLD = 4
const COLD_CONTROLS = 2
/** Warm repeats of one prompt may all go one way, so no number of them stands in for these. */
const MIN_COLD = 4
/** Stricter, since the test is made anew after each cold probe. */
const STEPWISE_SIGNIFICANCE = 0.004

const ADVICE =
  'Try the server without prefix caching, then without speculative decoding (MTP). Often either alone is sound.'

export const countPassed = (seen: readonly ProbeReply[]): number =>
  seen.filter(({ defect }) => !defect).length

export const tally = (seen: readonly ProbeReply[]): string =>
  `${countPassed(seen)} of ${seen.length}`

const count = (seen: readonly ProbeReply[]): Tally =>
  tallyOf(seen.map(({ defect }) => defect !== undefined))

function isWorse(later: Tally, earlier: Tally): boolean {
  return chanceOfWorse({ before: earlier, after: later }) < SIGNIFICANCE
}

/** Whether enough probes passed that the loss of them all would be a finding. */
export function canShowLoss(before: readonly ProbeReply[]): boolean {
  return isWorse({ bad: before.length, tries: before.length }, count(before))
}

function failingProbes(seen: readonly ProbeReply[]): CodeProbe[] {
  return [...new Set(seen.filter(({ defect }) => defect).map(({ probe }) => probe))]
}

type Damage = Defect & { finding?: string }

/** The story opens with its conclusion, before a colon. */
function explain(seen: readonly ProbeReply[], story: string, advice: string): Damage | undefined {
  const defect = gravest(seen.map((one) => one.defect))
  const [finding] = story.split(':')
  return (
    defect && {
      fault: defect.cause,
      ...defect,
      finding,
      message: `${story}\nOne of them: ${defect.message}\n${advice}`,
    }
  )
}

/** Whether the same requests do worse after the traffic, and whether the cache is why. */
export async function findDamageByTraffic(
  prefix: LongPrefix,
  before: readonly ProbeReply[],
  after: readonly ProbeReply[],
): Promise<Damage | undefined> {
  if (!isWorse(count(after), count(before))) return undefined
  const shaky = failingProbes(before)
  const lost = after.filter(({ probe }) => !shaky.includes(probe))
  prefix.leaveRepro(lost, 'traffic')
  const change = `${tally(before)} warm probes passed before tool traffic on their prefix, and ${tally(after)} after it.`
  for (const probe of failingProbes(lost).slice(0, COLD_CONTROLS)) {
    if ((await prefix.ask(probe, 'cold')).defect) continue
    return explain(lost, `the prefix cache goes bad: ${change} Sent cold, they pass.`, ADVICE)
  }
  const story = `the server went bad: ${change} They now fail cold too, so it is not the cache.`
  return explain(lost, story, 'Restart the server, and see its log.')
}

/** Whether a request that passes cold fails when the same bytes meet the cache. */
export async function findDamageByCache(
  prefix: LongPrefix,
  firstCold: ProbeReply,
  before: readonly ProbeReply[],
): Promise<Damage | undefined> {
  let suspects = failingProbes(before)
  // One borderline answer may turn on the rounding that a cache hit brings.
  if (suspects.length < 2) return undefined
  const cold = [firstCold]
  const warm = before.filter(({ probe }) => probe === firstCold.probe)
  let beyondModel = 0
  const drop = ({ probe }: ProbeReply): void => {
    suspects = suspects.filter((other) => other !== probe)
    beyondModel++
  }
  if (firstCold.defect) drop(firstCold)

  async function askColdThenWarm(): Promise<boolean> {
    if (beyondModel >= COLD_CONTROLS || suspects.length < 2) return false
    const probe = suspects[cold.length % suspects.length] as CodeProbe
    const cache = { scope: freshNonce() }
    const control = await prefix.ask(probe, cache)
    cold.push(control)
    for (let sent = 0; sent < WARM_PER_COLD; sent++) warm.push(await prefix.ask(probe, cache))
    if (control.defect) drop(control)
    return true
  }
  while (cold.length < MIN_COLD) if (!(await askColdThenWarm())) return undefined
  const most = { before: MAX_COLD, after: warm.length + (MAX_COLD - MIN_COLD) * WARM_PER_COLD }
  const [worse] = await repeatUntilClear(
    () => [{ before: count(cold), after: count(warm), level: STEPWISE_SIGNIFICANCE, most }],
    askColdThenWarm,
  )
  const story = `a prefix cache hit breaks the reply: ${tally(cold)} probes passed cold, and ${tally(warm)} when they were sent again.`
  if (worse) prefix.leaveRepro(warm, 'itself')
  return worse && explain(warm, story, ADVICE)
}
