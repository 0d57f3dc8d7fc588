import { reduceList } from '../../../src/shrink/reduce.ts'
import { plural } from '../../../src/text/format.ts'
import type { SessionRequest } from './session.ts'
import { describeTraits } from './traits.ts'

/** Each is a session or two on the user's GPU. */
const MAX_TESTS = 40
/** More steps than this are too many to simplify one by one, or to name. */
const FEW = 3

/** The fewest steps, with the fewest traits and the least overlap, for which `holds` is still true. */
export async function shrinkSession(
  steps: readonly SessionRequest[],
  victim: SessionRequest,
  holds: (steps: readonly SessionRequest[]) => Promise<boolean>,
  mustStop: () => boolean,
): Promise<SessionRequest[]> {
  let tests = 0
  const test = async (tried: readonly SessionRequest[]): Promise<boolean> =>
    tests++ < MAX_TESTS && !(mustStop() && steps.length > 1) && holds(tried)

  const keeping = (others: readonly SessionRequest[]): SessionRequest[] =>
    steps.filter((step) => step === victim || others.includes(step))
  const others = steps.filter((step) => step !== victim)
  let fewest = keeping(await reduceList(others, (kept) => test(keeping(kept))))

  for (const { id, traits } of fewest.length <= FEW ? fewest : [victim]) {
    const having = (kept: SessionRequest['traits']): SessionRequest[] =>
      fewest.map((step) => (step.id === id ? { ...step, traits: kept } : step))
    fewest = having(await reduceList(traits, (kept) => test(having(kept))))
  }

  const inTurn = fewest
    .toSorted((a, b) => Number(a.id === victim.id) - Number(b.id === victim.id))
    .map((step, wave) => ({ ...step, wave }))
  const overlaps = new Set(fewest.map(({ wave }) => wave)).size < fewest.length
  return overlaps && (await test(inTurn)) ? inTurn : fewest
}

/** The trigger in words. `undefined` when one plain request is enough. */
export function describeSession(
  steps: readonly SessionRequest[],
  { id }: SessionRequest,
): string | undefined {
  const victim = steps.find((step) => step.id === id) as SessionRequest
  const name = (others: readonly SessionRequest[]): string => {
    const traits = [...new Set(others.flatMap((step) => step.traits))]
    const isNamed = traits.length > 0 && traits.length <= FEW
    return (
      plural(others.length, 'other request') + (isNamed ? ` with ${describeTraits(traits)}` : '')
    )
  }
  const beside = steps.filter((step) => step !== victim && step.wave === victim.wave)
  const earlier = steps.filter(({ wave }) => wave < victim.wave)
  const parts = [
    victim.traits.length > 0 && `with ${describeTraits(victim.traits)}`,
    beside.length > 0 && `beside ${name(beside)}`,
    earlier.length > 0 && `after ${name(earlier)}`,
  ]
  return parts.filter(Boolean).join(', ') || undefined
}
