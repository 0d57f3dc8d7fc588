import { unpackPositions } from '../../src/probabilities/positions.ts'
import type { CaseContext } from '../../src/run/case.ts'
import type { SentRequest } from '../../src/run/request-log.ts'
import type { PackedReply } from '../../src/run/sections/probabilities.ts'
import type { Sign } from '../../src/run/sign.ts'
import { round, sum } from '../../src/stats/summary.ts'
import type { ScoredReply } from './ask.ts'

/** Takes a reply as it should be and as it came, with the requests that must go before or beside it. */
export type Witness = (
  good: PackedReply | undefined,
  bad: ScoredReply,
  company?: SentRequest[],
) => void

/** Leaves `repro` the one prompt that moved most. A script compares probabilities by rank, not by token. */
export function createWitness({ leaveRepro }: CaseContext): Witness {
  let furthest = 0
  return (due, reading, company = []) => {
    if (!due || !reading.sent) return
    const [before, after] = [unpackPositions(due.positions), unpackPositions(reading.positions)]
    const parting = before.findIndex(({ chosen }, at) => chosen !== after[at]?.chosen)
    const [good = [], bad = []] = [before, after].map((positions) =>
      positions
        .slice(0, parting < 0 ? before.length : parting + 1)
        .map(({ top }) => [...top.values()].sort((a, b) => b - a).map((odds) => round(odds, 5))),
    )
    const squares = good.flatMap((odds, at) =>
      odds.map((one, rank) => (Math.sqrt(one) - Math.sqrt(bad[at]?.[rank] ?? one)) ** 2),
    )
    const { promptTokens: count } = due
    const isOtherPrompt = company.length === 0 && count && reading.promptTokens !== count
    const distance = isOtherPrompt ? Number.POSITIVE_INFINITY : sum(squares)
    if (distance <= furthest) return
    furthest = distance
    const sign: Sign = isOtherPrompt
      ? { is: 'prompt-tokens', min: count, max: count }
      : { is: 'probabilities', good, bad }
    const beside = company.some((request) => request.beside)
    leaveRepro({ requests: [...company, { ...reading.sent, beside, signs: [sign] }] })
  }
}
