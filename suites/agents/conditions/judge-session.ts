import { z } from 'zod'
import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import { type Blame, blame, checkPlainRequests, type Trouble, withSign } from './attempt.ts'
import { type Played, playSession, type SessionRequest } from './session.ts'
import { describeSession, shrinkSession } from './shrink-session.ts'
import { describeTraits } from './traits.ts'

/** A baseline vouches for a kind of request that was right in each of these rounds. */
export const BASELINE_ROUNDS = 3
/** A trouble that a model could have caused must come in each of these further rounds. */
const ROUNDS_TO_BLAME = 5
/** Any other must come in two of these. */
const ROUNDS_TO_RECUR = 4
const MAX_SUSPECTS = 3

const keyOf = ({ traits }: SessionRequest): string => traits.join(' ')

/** The kinds of request that the baseline vouches for. `undefined` when it has none of this case. */
export function steadyIn({ baseline }: CaseContext): string[] | undefined {
  return z.array(z.string()).safeParse(baseline.kept[0]).data
}

/**
 * Plays a session and tells the server's faults from the model's. A wrong answer counts only if the
 * baseline always got it right, or if it comes each time among other requests and never alone.
 */
export async function judgeSession(
  context: CaseContext,
  steps: readonly SessionRequest[],
  burst: boolean,
  alsoSteady: readonly string[] = [],
): Promise<Verdict> {
  const steady = steadyIn(context)
  const played = await playSession(context, steps, { round: 0, burst })
  const troubled = played.filter(({ trouble }) => trouble)
  const isSteady = ({ step }: Played): boolean => steady?.includes(keyOf(step)) === true
  const suspects = [
    ...troubled.filter(({ trouble }) => trouble?.isServers),
    ...troubled.filter((one) => !one.trouble?.isServers && (!steady || isSteady(one))),
  ]
  for (const suspect of suspects.slice(0, MAX_SUSPECTS)) {
    const before = played.filter(({ step }) => step.wave <= suspect.step.wave)
    const workedBefore = isSteady(suspect)
    const found = await investigate(context, before, suspect, { burst, workedBefore })
    if (found) return blame(context, { ...found, workedBefore })
  }

  const [slip] = troubled.filter((one) => !isSteady(one) && !one.trouble?.isServers)
  if (slip) {
    const why = slip.trouble?.outcome === 'error' ? 'the server refuses' : 'go wrong alone too'
    const traits = describeTraits(slip.step.traits)
    context.uncovered(`${traits ? `requests with ${traits}` : 'plain requests'}, which ${why}`)
  }
  if (context.baseline.recording) {
    for (let round = 1; round < BASELINE_ROUNDS; round++) {
      played.push(...(await playSession(context, steps, { round, burst })))
    }
    const unsteady = new Set(played.filter(({ trouble }) => trouble).map(({ step }) => keyOf(step)))
    context.baseline.keep(
      [...new Set(steps.map(keyOf)), ...alsoSteady].filter((key) => !unsteady.has(key)),
    )
  }
  return { outcome: 'pass' }
}

async function investigate(
  context: CaseContext,
  played: readonly Played[],
  suspect: Played,
  { burst, workedBefore }: { burst: boolean; workedBefore: boolean },
): Promise<Omit<Blame, 'workedBefore'> | undefined> {
  const trouble = suspect.trouble as Trouble
  const victim = suspect.step
  const steps = played.map(({ step }) => step)
  const broken = trouble.isServers && (await checkPlainRequests(context))
  if (broken) return afterBreakdown(played, suspect)

  let round = 0
  let shown = played
  let graver: Played | undefined
  // A race picks its own victim. An error must be the victim's, as servers drop a request now and then.
  const strikesAny = trouble.isServers && trouble.outcome === 'fail'
  async function shows(tried: readonly SessionRequest[]): Promise<boolean> {
    const results = await playSession(context, tried, { round: ++round, burst })
    graver ??= results.find((one) => one.trouble?.isServers && one.trouble.outcome === 'fail')
    const struck = results.find(
      (one) =>
        one.trouble?.outcome === trouble.outcome &&
        (one.trouble.isServers || !trouble.isServers) &&
        (strikesAny || one.step.id === victim.id),
    )
    if (struck)
      shown = results.map((one) => (one === struck ? one : { ...one, trouble: undefined }))
    return struck !== undefined
  }
  async function isAlways(tried: readonly SessionRequest[], wanted: boolean, rounds: number) {
    for (let count = 0; count < rounds; count++) if ((await shows(tried)) !== wanted) return false
    return true
  }
  async function recurs(tried: readonly SessionRequest[]): Promise<boolean> {
    if (!trouble.isServers) return isAlways(tried, true, ROUNDS_TO_BLAME)
    let times = 0
    for (let count = 0; count < ROUNDS_TO_RECUR && times < 2; count++)
      times += Number(await shows(tried))
    return times === 2
  }

  const failsAlone = await shows([victim])
  if (failsAlone && !trouble.isServers && !workedBefore) return undefined
  const needed = failsAlone ? [victim] : steps
  const isProven =
    (await recurs(needed)) &&
    (failsAlone || trouble.isServers || (await isAlways([victim], false, ROUNDS_TO_BLAME)))
  if (!isProven && graver && !trouble.isServers) {
    return investigate(context, played, graver, { burst, workedBefore: false })
  }
  if (!isProven) {
    if (trouble.isServers) context.warn(`a request failed once (${trouble.cause}), and not again`)
    return undefined
  }

  const holds = async (tried: readonly SessionRequest[]): Promise<boolean> =>
    trouble.isServers ? (await shows(tried)) || shows(tried) : isAlways(tried, true, 2)
  const fewest = await shrinkSession(needed, victim, holds, context.isSettled)
  return { trouble, trigger: describeSession(fewest, victim), requests: shown.flatMap(withSign) }
}

/** Nothing can be tried on a server that stays broken, so the wave that broke it is all there is. */
function afterBreakdown(played: readonly Played[], suspect: Played): Omit<Blame, 'workedBefore'> {
  const { step, trouble } = suspect
  const wasSound = played.some((one) => one.exchange && !one.trouble)
  const wave = played.filter((one) => one.step.wave === step.wave).map((one) => one.step)
  const trigger = `${describeSession(wave, step) ?? 'on a short request'}, and the server then fails every request`
  return {
    trouble: trouble as Trouble,
    trigger: wasSound ? trigger : undefined,
    requests: played.flatMap(withSign),
  }
}
