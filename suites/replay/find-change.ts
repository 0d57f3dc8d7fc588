import { groupBy } from '../../src/group-by.ts'
import { chanceOfAtLeast } from '../../src/stats/chance-of-at-least.ts'
import { repeatUntilClear, type Tally, tallyOf } from '../../src/stats/worse.ts'
import { plural } from '../../src/text/format.ts'
import type { Decision } from './decision.ts'

/** How unlikely a change must be, if the server is the same. A run's cases share it. */
const RUN_LEVEL = 0.002
const FEWEST_CASES = 20
/** Once this many changes have decided the run, further ones need less proof. */
const DECIDING_CHANGES = 3
const DECIDED_LEVEL = 0.005
/** Low, since it is looked at after every case. */
const SPREAD_LEVEL = 0.0001
const MAX_TRIES = 40
/** A part of the decision was stable if this share of the baseline's trials agree on it. */
const STABLE_SHARE = 0.7

/** What a run has seen so far, by the requests' ids. */
export interface ChangesSeen {
  cases: number
  changed: Set<string>
  /** For a request with just one odd reply among the baseline's and our first: whether it is ours. */
  oddReplies: Map<string, { isOurs: boolean; chance: number }>
}

export interface ChangedDecision {
  part: [name: string, usual: string]
  evidence: string
}

export interface StablePart {
  name: string
  usual: string
  before: Tally
}

export function stableParts(kept: readonly Decision[]): StablePart[] {
  const values = groupBy(kept.flatMap(Object.entries), (pair) => pair.join(' '))
  return [...values.values()]
    .filter((same) => same.length >= STABLE_SHARE * kept.length)
    .map((same) => {
      const [name, usual] = same[0] as [string, string]
      return { name, usual, before: { bad: kept.length - same.length, tries: kept.length } }
    })
}

/**
 * Holds a decision against the baseline's. One that agrees costs nothing more. One that differs is
 * asked for again, on a prompt that is now cached, until Fisher's exact test tells it from noise.
 */
export async function findChange(
  { id, kept, first }: { id: string; kept: readonly Decision[]; first: Decision },
  askAgain: () => Promise<Decision>,
  changesSeen: ChangesSeen,
): Promise<ChangedDecision | undefined> {
  const stable = stableParts(kept)
  const agrees = (decision: Decision) => (part: StablePart) => decision[part.name] === part.usual
  const odd = [...kept, first].filter((decision) => !stable.every(agrees(decision)))
  if (odd.length === 1 && !changesSeen.oddReplies.has(id)) {
    changesSeen.oddReplies.set(id, { isOurs: odd[0] === first, chance: 1 / (kept.length + 1) })
  }
  const level =
    changesSeen.changed.size >= DECIDING_CHANGES
      ? DECIDED_LEVEL
      : RUN_LEVEL / Math.max(FEWEST_CASES, changesSeen.cases)

  const tries = [first]
  const differing = stable.filter((part) => !agrees(first)(part))
  const [proven] = await repeatUntilClear(
    () =>
      differing.map((part) => ({
        ...part,
        after: tallyOf(tries.map((one) => !agrees(one)(part))),
        level,
        most: { after: MAX_TRIES },
        vouches: true,
      })),
    async () => tries.push(await askAgain()),
  )
  if (proven) {
    changesSeen.changed.add(id)
    const { name, usual, before, after } = proven
    const evidence = `it decided the old way in ${before.tries - before.bad} of ${plural(before.tries, 'baseline trial')}, and now in ${after.tries - after.bad} of ${after.tries}`
    return { part: [name, usual], evidence }
  }
  const [slip] = differing
  const evidence = slip && changesSeen.oddReplies.get(id)?.isOurs && findSpread(changesSeen)
  if (!slip || !evidence) return undefined
  changesSeen.changed.add(id)
  return { part: [slip.name, slip.usual], evidence }
}

/** A change that comes and goes passes each request's own test, but not when many show it. */
function findSpread({ changed, oddReplies }: ChangesSeen): string | undefined {
  if (changed.size > 0) return undefined
  const ours = [...oddReplies.values()].filter(({ isOurs }) => isOurs).length
  const chances = [...oddReplies.values()].map(({ chance }) => chance)
  if (chanceOfAtLeast(ours, chances) > SPREAD_LEVEL) return undefined
  return `${ours} requests that never varied in the baseline were decided otherwise at first try, which is too many for noise`
}
