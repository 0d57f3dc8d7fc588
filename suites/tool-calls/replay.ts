import { separateThinking } from '../../src/client/thinking.ts'
import type { Message } from '../../src/client/types.ts'
import type { Verdict } from '../../src/run/case.ts'
import { verdictOfError } from '../../src/run/run-case.ts'
import type { PlanContext, Regrader } from '../../src/run/suite.ts'
import { entriesFor, type Transcript } from '../../src/run/transcript.ts'
import type { Scenario } from '../../src/scenario/define-scenario.ts'
import { grade } from '../../src/scenario/grade.ts'
import { holdConversation, type Send } from '../../src/scenario/hold-conversation.ts'
import { instantiate, revisionOf } from '../../src/scenario/instantiate.ts'
import type { Settings } from '../../src/settings/schema.ts'
import type { ToolCallSettings } from './definition.ts'
import { allScenarios } from './select.ts'

class Diverged extends Error {}

export async function createRegrader(context: PlanContext<ToolCallSettings>): Promise<Regrader> {
  const loaded = await allScenarios(context)
  return async (result, transcript) => {
    const own = loaded.find(({ scenario }) => scenario.id === result.scenario)
    const revision = own && revisionOf(own.scenario, own.sourceDigest)
    if (!own || revision?.split('.')[0] !== result.revision.split('.')[0]) return undefined
    const verdict = await replay(own.scenario, transcript, context.settings)
    return verdict && { verdict, revision }
  }
}

/**
 * Grades the replies in a transcript with today's scenario. `undefined` when the user or a tool
 * would now say anything else, since the stored replies would then answer what was never said.
 */
export async function replay(
  scenario: Scenario,
  { entries }: Transcript,
  { seed, errorRate, maxTurns }: Settings,
): Promise<Verdict | undefined> {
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
    return {
      request: { ...request, maxTokens: Number.POSITIVE_INFINITY },
      reply: separateThinking(reply, request),
    }
  }
  try {
    const instance = instantiate(scenario, seed, errorRate)
    const { conversation } = instance
    const limited = { ...conversation, maxTurns: maxTurns ?? conversation.maxTurns }
    return await grade(instance, await holdConversation(limited, send))
  } catch (error) {
    return error instanceof Diverged ? undefined : verdictOfError(error)
  }
}
