import type { Random } from '../random.ts'
import type { Run } from '../run/open-run.ts'
import {
  CONDITIONS,
  type Condition,
  type Conditions,
  DEEP_TOKENS,
  DIMENSIONS,
  type Dimension,
} from '../run/reply-conditions.ts'
import { addCounts, groupsOf } from '../run/reply-counts.ts'
import { rateOf } from '../stats/worse.ts'
import type { Contrast } from './find-conditions.ts'
import { CACHED_TOKENS, PROBE_ROOM, type Probe } from './prober.ts'

/** What probes can be on this server, under these settings. */
export interface Choices {
  /** The target's own way of asking, with a cached prefix and no thinking. */
  usual: Conditions
  /** The other conditions that it is known to serve, or that cost nothing to try. */
  othersOf(dimension: Dimension, condition?: Condition): Condition[]
}

export function choicesFor({ settings, server, results, executor }: Run): Choices {
  const replies = groupsOf(addCounts(results.map((result) => result.replies)))
  const seen = new Set(replies.flatMap(({ conditions }) => conditions))
  const isRuledOut: Partial<Record<Condition, boolean>> = {
    cached: settings.cache === 'cold',
    deep: (server.facts.contextSize ?? 0) < DEEP_TOKENS + 2 * PROBE_ROOM,
    company: executor.isSerial || server.traffic.width() === 1,
    streamed: Boolean(settings.noStream) && !seen.has('streamed'),
    thinking: Boolean(settings.noThink),
    ...Object.fromEntries(CONDITIONS.api.map((api) => [api, !seen.has(api)])),
  }
  return {
    usual: {
      answer: 'call',
      cache: isRuledOut.cached ? 'cold' : 'cached',
      depth: 'shallow',
      batch: isRuledOut.company ? undefined : 'company',
      delivery: settings.noStream ? 'unstreamed' : 'streamed',
      api: settings.api ?? 'chat',
      reasoning: 'no-thinking',
      sampling: 'greedy',
      turn: 'after-user',
    },
    othersOf: (dimension, condition) =>
      CONDITIONS[dimension].filter((other) => other !== condition && !isRuledOut[other]),
  }
}

/** Cases have plenty of cold prompts and text answers, and a request alone takes the whole GPU. */
const VARIED_SHARE: Partial<Record<Dimension, number>> = { answer: 0.1, cache: 0.05, batch: 0 }

/** Mostly calls on a cached prefix, which cases make too few of, and one in five unusual in each other way. */
export function mixedProbes(count: number, { usual, othersOf }: Choices, random: Random): Probe[] {
  return Array.from({ length: count }, () => {
    const changes = DIMENSIONS.flatMap((dimension) => {
      const others = othersOf(dimension, usual[dimension])
      const varies = random.float() < (VARIED_SHARE[dimension] ?? 0.2) && others.length > 0
      return varies ? [[dimension, random.pick(others)]] : []
    })
    const conditions: Conditions = { ...usual, ...Object.fromEntries(changes) }
    // A long prompt that is cold costs as much as twenty other probes.
    return {
      conditions: conditions.cache === 'cold' ? { ...conditions, depth: 'shallow' } : conditions,
    }
  })
}

/** Probes under the conditions in which a defect has come. */
export interface Suspicion {
  conditions: Conditions
  /** The shortest prompt among the deep ones that showed it. */
  deepTokens?: number
}

export function likeProbes(count: number, suspicion: Suspicion, { usual }: Choices): Probe[] {
  const conditions = { ...usual, ...suspicion.conditions }
  const tokens = conditions.depth === 'deep' ? suspicion.deepTokens : undefined
  const isDear = conditions.depth === 'deep' && conditions.cache === 'cold'
  return Array<Probe>(isDear ? Math.ceil(count / 4) : count).fill({ conditions, tokens })
}

/** For each open contrast, probes that differ from the suspected conditions in its dimension alone. */
export function oppositeProbes(
  open: readonly Contrast[],
  suspicion: Suspicion,
  choices: Choices,
): Probe[] {
  const [like] = likeProbes(1, suspicion, choices)
  if (!like) return []
  return open.flatMap(({ dimension, after }) => {
    const others = choices.othersOf(dimension, like.conditions[dimension])
    // As many as would show the defect about once, were the condition beside the point.
    const count = Math.max(4, Math.min(12, Math.ceil(0.8 / rateOf(after))))
    return Array.from({ length: count }, (_, at) => {
      const conditions = { ...like.conditions, [dimension]: others[at % others.length] }
      if (conditions.depth === 'deep') return { conditions, tokens: like.tokens }
      // Short cold prompts are cheap. Long ones rule out that it is the length and not the cache.
      return {
        conditions,
        tokens: dimension === 'cache' && at % 3 === 0 ? CACHED_TOKENS : undefined,
      }
    })
  })
}
