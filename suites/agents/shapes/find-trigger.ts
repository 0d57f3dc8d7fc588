import type { CaseContext } from '../../../src/run/case.ts'
import { sendAside } from '../../../src/run/send-aside.ts'
import { reduceList } from '../../../src/shrink/reduce.ts'
import { listSome } from '../../../src/text/list-some.ts'
import { type AgentAttempt, ask, symptomOf } from './ask.ts'
import type { AgentQuestion } from './question.ts'
import { quirksOf, type WireQuirk } from './quirks.ts'

/** A request that went wrong, in the case that sent it. */
export interface Failure {
  question: AgentQuestion
  attempt: AgentAttempt
  context: CaseContext
}

export interface Trigger {
  /** Absent when the plainest request goes wrong in the same way. */
  what?: string
  /** With the values that it had. */
  described?: string
  /** The smallest request that showed it. */
  smallest: AgentAttempt
}

/** Enough to see that a request is taken. Some servers refuse less. */
const TAKEN_TOKENS = 16
const MAX_TESTS = 60

/**
 * Makes a request plainer for as long as it goes wrong in the same way, and names what had to stay.
 * It gives nothing for a failure that comes and goes.
 */
export async function findTrigger({
  question,
  attempt: failed,
  context,
}: Failure): Promise<Trigger | undefined> {
  const aside = { ...context, send: sendAside(context) }
  const remainder = failed.error
    ? { budget: TAKEN_TOKENS }
    : { budget: context.server.maxTokens, neededTools: question.neededTools }
  const quirks = quirksOf(question.wire, question.agent.api, remainder)
  let smallest = failed

  async function failsWith(kept: readonly WireQuirk[]): Promise<boolean> {
    const wire = quirks.reduce(
      (sofar, quirk) => (kept.includes(quirk) ? sofar : quirk.remove(sofar)),
      question.wire,
    )
    const attempt = await ask({ ...question, wire }, aside)
    const isSame = symptomOf(attempt) === symptomOf(failed)
    if (isSame) smallest = attempt
    return isSame
  }

  const needed = await reduceList(quirks, failsWith, MAX_TESTS)
  const inner = needed.filter(({ holdsOthers }) => !holdsOthers)
  const named = inner.length > 0 ? inner : needed
  if (!(await failsWith(needed))) return undefined
  if (named.length === 0) return { smallest }
  if (await failsWith(needed.filter((quirk) => !named.includes(quirk)))) return undefined
  const join = (words: string[]): string =>
    words.length > 3 ? listSome(words) : words.join(' together with ')
  return {
    what: join([...new Set(named.map(({ what }) => what))]),
    described: join(named.map(({ what, detail }) => (detail ? `${what} (${detail})` : what))),
    smallest,
  }
}
