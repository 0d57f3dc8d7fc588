import { createRandom } from '../random.ts'
import { costOf } from '../run/cost.ts'
import type { Run } from '../run/open-run.ts'
import { type Conditions, DEEP_TOKENS, type Dimension } from '../run/reply-conditions.ts'
import { groupsOf } from '../run/reply-counts.ts'
import { rateOf, repeatUntilClear, weigh } from '../stats/worse.ts'
import { compareRates } from './compare-rates.ts'
import { type Contrast, contrastConditions } from './find-conditions.ts'
import {
  choicesFor,
  likeProbes,
  mixedProbes,
  oppositeProbes,
  type Suspicion,
} from './plan-probes.ts'
import { countWithDefect, type Pools } from './pools.ts'
import { createProber, type Probe, type Prober } from './prober.ts'
import { suspectedConditions, tallyUnder } from './tally.ts'

const ROUND = 24
/** The most probes that go into one suspicion. */
export const MAX_PROBES = 480
/** In generated tokens, for each stage of a follow-up: about five minutes of a DGX Spark. */
const MAX_COST = 18_000
/** What the rest of the batch could have written while one probe ran alone. */
const IDLE_COST = 130
/** A defect that this many probes do not show needs something that they lack. */
const FRUITLESS_PROBES = 72
/** A long cold prompt is dear, and a request alone dearer, so these wait until the others are decided. */
const DEAR: Dimension[] = ['cache', 'batch']
const ENOUGH_DEFECTS = 10
const MAX_DEPTH = 48_000

/** Cheap requests that a run sends after its cases, to measure how often a defect comes. */
export interface FollowUp {
  /** Sends probes under all sorts of conditions, up to this many in the run and within a cost. */
  sample(count: number, maxCost?: number): Promise<void>
  /** Sends probes under these conditions. */
  look(conditions: Conditions, count: number): Promise<void>
  /** Probes under a defect's conditions until its rate is shown to be raised, or is bounded. */
  establish(poolsNow: () => Pools): Promise<void>
  /** Probes under the opposites of a defect's conditions, to tell which of them it needs. */
  explain(poolsNow: () => Pools): Promise<void>
}

export function createFollowUp(run: Run, probe: Prober = createProber(run)): FollowUp {
  const choices = choicesFor(run)
  let isDown = false

  /** Its `send` tells whether the stage may go on. */
  function openStage(maxCost = MAX_COST) {
    const from = costOf(run.server.traffic.spent())
    let idle = 0
    const stage = {
      sent: 0,
      async send(probes: readonly Probe[], text: string): Promise<boolean> {
        const isSpent = costOf(run.server.traffic.spent()) - from + idle > maxCost
        if (isDown || isSpent || probes.length === 0) return false
        run.journal({ type: 'note', transient: true, text })
        stage.sent += probes.length
        const alone = probes.filter(({ conditions }) => conditions.batch === 'alone')
        if (choices.usual.batch) idle += IDLE_COST * alone.length
        const { outcome, replies } = await probe(probes)
        isDown = outcome === 'error' || replies === undefined
        return !isDown
      },
    }
    return stage
  }

  function suspicionOf({ kind }: Pools, conditions: Conditions): Suspicion {
    const depths = run.results
      .filter(({ replies }) => countWithDefect(groupsOf(replies), kind) > 0)
      .flatMap(({ promptTokens }) =>
        (promptTokens ?? 0) >= DEEP_TOKENS ? (promptTokens ?? []) : [],
      )
    const deepTokens = depths.length > 0 ? Math.min(MAX_DEPTH, ...depths) : undefined
    return { conditions, deepTokens }
  }

  return {
    async sample(count, maxCost) {
      const random = createRandom(run.settings.seed, 'mixed probes')
      const probes = mixedProbes(count, choices, random)
      const stage = openStage(maxCost)
      const counts = run.followUps.flatMap(({ replies }) => groupsOf(replies))
      // A resumed run has some of them already.
      for (let at = tallyUnder(counts, '').tries; at < count; at += 2 * ROUND) {
        if (!(await stage.send(probes.slice(at, at + 2 * ROUND), 'sampling small calls'))) return
      }
    },
    async look(conditions, count) {
      await openStage().send(
        likeProbes(count, { conditions }, choices),
        'following up wrong answers',
      )
    },
    async establish(poolsNow) {
      const stage = openStage()
      await repeatUntilClear(
        () => compareRates(poolsNow(), Math.max(0, MAX_PROBES - stage.sent)),
        () => {
          const pools = poolsNow()
          const suspected = suspectedConditions([...pools.fresh, ...pools.followUps], pools.kind)
          const probes = likeProbes(ROUND, suspicionOf(pools, suspected), choices)
          return stage.send(probes, `following up ${pools.kind}`)
        },
      )
    },
    async explain(poolsNow) {
      const stage = openStage()
      const asked = new Map<string, number>()
      // Every contrast is wanted, so one that is decided drops out and the others go on.
      const undecided = (): Contrast[] => {
        const { suspected, contrasts } = contrastConditions(poolsNow())
        return contrasts.filter((contrast) => {
          const { dimension, before } = contrast
          const canVary = choices.othersOf(dimension, suspected[dimension]).length > 0
          // A server may have no cache to hit, or no way to stop thinking.
          const isOutOfReach = before.tries === 0 && (asked.get(dimension) ?? 0) >= 2
          return canVary && !isOutOfReach && weigh(contrast, contrast) === 'open'
        })
      }
      await repeatUntilClear(undecided, async (open) => {
        const pools = poolsNow()
        const suspicion = suspicionOf(pools, contrastConditions(pools).suspected)
        const [{ after }] = open
        const text = `finding what ${pools.kind} needs`
        if (after.bad === 0) {
          const probes =
            stage.sent < FRUITLESS_PROBES ? likeProbes(ROUND / 2, suspicion, choices) : []
          return stage.send(probes, text)
        }
        const turnOf = ({ dimension }: Contrast): number => DEAR.indexOf(dimension)
        const due = open.filter((one) => turnOf(one) === Math.min(...open.map(turnOf)))
        for (const { dimension } of due) asked.set(dimension, (asked.get(dimension) ?? 0) + 1)
        const opposite = oppositeProbes(due, suspicion, choices)
        // These are the cheap side of every contrast, so they are kept well ahead of the other.
        const isAhead =
          after.bad >= ENOUGH_DEFECTS && due.every(({ before }) => 2 * before.tries < after.tries)
        const count = isAhead ? 0 : rateOf(after) > 0.5 ? ROUND / 4 : ROUND
        return stage.send([...likeProbes(count, suspicion, choices), ...opposite], text)
      })
    },
  }
}
