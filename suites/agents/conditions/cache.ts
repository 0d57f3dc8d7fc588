import { perRun } from '../../../src/memoize.ts'
import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import type { SentRequest } from '../../../src/run/request-log.ts'
import type { Server } from '../../../src/server/connect.ts'
import { isServingOthers } from '../../../src/speed/interference.ts'
import { judgeSpeed, type SpeedSample, verdictOfSpeed } from '../../../src/speed/judge-speed.ts'
import { sum } from '../../../src/stats/summary.ts'
import { formatCount } from '../../../src/text/format.ts'
import { blame, checkPlainRequests, withSign } from './attempt.ts'
import {
  type AskedTurn,
  type GrowingConversation,
  startConversation,
  withinWindow,
} from './conversation.ts'
import { type IdleSpeed, paceOf, prefillMsOf, timePrefill } from './pace.ts'
import { judgeAlone } from './speed.ts'

export const CACHE_TOKENS = 7000
/** The turns end all over a block of 1,600 tokens, since a hit can depend on where. */
export const [LATER_TURNS, TURN_GROWTH] = [5, 330]
/** Wrong turns in a row that show a fault, once as many were right. */
const STREAK = 1 + LATER_TURNS

interface Held {
  conversation: GrowingConversation
  turns: AskedTurn[]
}

/** The conversation that the last case returns to. */
const leftBehind = perRun((_: Server): { held?: Held } => ({}))

async function hold(context: CaseContext): Promise<Held> {
  const conversation = startConversation(context, 'cache')
  const start = withinWindow(context, CACHE_TOKENS)
  const growth = Math.min(TURN_GROWTH, start / 10)
  const turns: AskedTurn[] = []
  for (let turn = 0; turn <= LATER_TURNS; turn++) {
    turns.push(await conversation.ask(context, { to: start + turn * growth }))
  }
  return { conversation, turns }
}

/** Where the server does not count its hits, a turn's time tells what it read again. */
function hitOf(
  turn: AskedTurn,
  opening: AskedTurn,
  pace: IdleSpeed | undefined,
): number | undefined {
  if (turn.hit !== null) return turn.hit
  const cold = pace && opening.exchange && timePrefill(opening.exchange, opening.tokens, pace)
  if (!cold || !turn.exchange) return undefined
  return Math.max(0, turn.tokens - (prefillMsOf(turn.exchange, pace) * cold.value) / 1000)
}

function reuseOf(
  [opening, ...later]: readonly AskedTurn[],
  pace?: IdleSpeed,
): SpeedSample | undefined {
  const hits = later.flatMap(
    (turn) => (turn.exchange && hitOf(turn, opening as AskedTurn, pace)) ?? [],
  )
  if (hits.length < later.length) return undefined
  return { value: Math.min(1, sum(hits) / sum(later.map((turn) => turn.earlierTokens))) }
}

const isServersFault = ({ trouble }: AskedTurn): boolean => trouble?.isServers === true

export async function runCache(context: CaseContext): Promise<Verdict> {
  const pace = await paceOf(context)
  let held = await hold(context)
  if (held.turns.some(isServersFault)) held = await hold(context)
  const at = held.turns.findIndex(isServersFault)
  const trouble = held.turns[at]?.trouble
  if (trouble && held.turns.filter(isServersFault).length > 1) {
    const when = at === 0 ? `in a prompt of` : 'on later turns of a conversation of'
    const trigger = `${when} ${formatCount(held.turns[at]?.tokens ?? 0)} tokens`
    return blame(context, {
      trouble,
      trigger: (await checkPlainRequests(context)) ? undefined : trigger,
      workedBefore: context.baseline.kept.length > 0,
      requests: held.turns.slice(0, at + 1).flatMap(withSign),
    })
  }
  context.baseline.keep(true)
  leftBehind(context.server).held = held
  if (await isServingOthers(context)) return { outcome: 'pass' }

  const sample = reuseOf(held.turns, pace)
  if (!sample) context.uncovered('reuse of the prefix cache, which the server does not show')
  const figure = await judgeSpeed(context, {
    ...{ kind: 'cache', depth: 0, width: 1, looks: 2, samples: sample ? [sample] : [] },
    again: async () => reuseOf((await hold(context)).turns, pace),
  })
  if (figure?.change === 'regressed') leaveMisses(context, held.turns, figure.before ?? 1)
  const missed = held.turns.slice(1).filter(({ hit }) => hit === 0)
  const lengths = missed.map(({ tokens }) => formatCount(tokens)).join(', ')
  const isByLength = missed.length > 0 && missed.length < LATER_TURNS
  const when = isByLength ? `, with no hit at some prompt lengths (${lengths} tokens)` : ''
  return verdictOfSpeed(context, [figure], when) ?? { outcome: 'pass' }
}

/** A script can read a miss only where the replies count their hits. */
function leaveMisses(context: CaseContext, turns: readonly AskedTurn[], usualShare: number): void {
  const requests = turns.flatMap(({ sent, exchange, earlierTokens }): SentRequest | [] => {
    const min = (usualShare * earlierTokens) / 2
    const isMiss = (exchange?.reply.usage.cachedTokens ?? min) < min
    return sent ? { ...sent, signs: isMiss ? [{ is: 'cache-miss', min }] : [] } : []
  })
  context.leaveRepro({ requests })
}

const AFTER = 'after much other traffic'

/** By now the prefix has been evicted, or moved to slower memory, or kept. Each must give the same. */
export async function runReturn(context: CaseContext): Promise<Verdict> {
  const { conversation, turns } = leftBehind(context.server).held ?? (await hold(context))
  const couldAnswer = turns.every(({ trouble }) => !trouble)
  const wrong: AskedTurn[] = []
  while (wrong.length < STREAK) {
    const turn = await conversation.ask(context)
    if (!turn.trouble || !(couldAnswer || turn.trouble.isServers)) break
    wrong.push(turn)
    if (wrong.length > 1 && wrong.every(isServersFault)) break
  }
  const trouble = wrong[0]?.trouble
  if (trouble && (wrong.length === STREAK || (wrong.length > 1 && wrong.every(isServersFault)))) {
    const isBroken = await checkPlainRequests(context)
    return blame(context, {
      trouble,
      trigger: isBroken ? undefined : `on a return to a conversation ${AFTER}`,
      workedBefore: context.baseline.kept.length > 0,
      requests: [...turns.slice(-1), ...wrong.slice(0, 1)].flatMap(withSign),
    })
  }
  context.baseline.keep(true)

  const pace = context.baseline.speed.length > 0 && (await paceOf(context))
  const figure = pace && (await judgeAlone(context, pace))
  const verdict = figure && verdictOfSpeed(context, [figure], ` ${AFTER}`)
  // Unless it fell, the record keeps the figure that was measured with more care.
  if (!verdict) context.speed.length = 0
  return verdict || { outcome: 'pass' }
}
