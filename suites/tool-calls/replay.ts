import type { Message } from '../../src/client/types.ts'
import type { Verdict } from '../../src/run/case.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { entriesFor, type Transcript } from '../../src/run/transcript.ts'
import type { Scenario } from '../../src/scenario/define-scenario.ts'
import { grade } from '../../src/scenario/grade.ts'
import { holdConversation, type Send } from '../../src/scenario/hold-conversation.ts'
import { instantiate } from '../../src/scenario/instantiate.ts'

class Diverged extends Error {}

/**
 * Grades the replies in a transcript with today's scenario. `undefined` when the user or a tool
 * would now say anything else, since the stored replies would then answer what was never said.
 */
export async function replay(
  scenario: Scenario,
  { entries }: Transcript,
  { seed = 42, errorRate, maxTurns }: RunRecord['settings'],
): Promise<Verdict | undefined> {
  const instance = instantiate(scenario, seed, errorRate)
  const { conversation } = instance
  const stored = entries.filter(({ role }) => role !== 'note')
  let previous: readonly Message[] | undefined

  const send: Send = async (request) => {
    for (const { role, content } of entriesFor(request.messages, previous, seed)) {
      const then = stored.shift()
      if (then?.role !== role || then.content !== content) throw new Diverged()
    }
    previous = request.messages
    const reply = stored.shift()
    if (reply?.role !== 'assistant') throw new Diverged()
    return { request: { ...request, maxTokens: Number.POSITIVE_INFINITY }, reply }
  }
  try {
    const limited = { ...conversation, maxTurns: maxTurns ?? conversation.maxTurns }
    return await grade(instance, await holdConversation(limited, send))
  } catch (error) {
    if (error instanceof Diverged) return undefined
    throw error
  }
}
