import type { ChatRequest } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import type { Send } from '../../src/scenario/hold-conversation.ts'

const REJECTIONS = [400, 422, 501]
const NAMES_FEATURE = /tool[_ ]choice|response[_ ]format|json[_ ]schema|grammar/i

/**
 * Runs a case, and skips it when the server shows that it lacks `tool_choice` or
 * `response_format`. The evidence is a refusal of a request that it takes without the field, or a
 * choice that was not kept by an engine known to drop it.
 */
export async function skipIfUnsupported(
  context: CaseContext,
  send: Send,
  run: (send: Send) => Promise<Verdict>,
): Promise<Verdict> {
  const { engine } = context.server
  let lacking: string | undefined

  const watched: Send = async (request) => {
    const { toolChoice = 'auto', responseFormat } = request
    const evidence = await send(request).catch(async (error: unknown) => {
      const fields = [toolChoice !== 'auto' && 'tool_choice', responseFormat && 'response_format']
      const used = fields.filter(Boolean).join(' with ')
      if (used && isRejection(error) && (await isTakenPlain(request, send))) {
        lacking = `it needs ${used}, and the server takes this request only without that: ${error.message}`
      }
      throw error
    })
    const called = evidence.reply.calls.length > 0
    // llama.cpp lets text come before a forced call, so a reply that was cut off shows nothing.
    const isWhole = evidence.reply.finishReason !== 'length'
    if (isWhole && toolChoice !== 'auto' && called === (toolChoice === 'none')) {
      if (engine.lacksToolChoice) {
        lacking = `it needs tool_choice, which ${engine.name} does not have and did not keep here`
      } else context.warn(`the reply did not keep to tool_choice ${JSON.stringify(toolChoice)}`)
    }
    return evidence
  }

  try {
    const verdict = await run(watched)
    if (!lacking) return verdict
  } catch (error) {
    if (!lacking) throw error
  }
  return { outcome: 'skipped', message: lacking }
}

function isRejection(error: unknown): error is InfraError {
  if (!(error instanceof InfraError) || error.code !== 'http-error') return false
  return REJECTIONS.includes(error.status ?? 0) || NAMES_FEATURE.test(error.message)
}

/** The control drops those fields and changes nothing else, not even the output limit. */
function isTakenPlain(request: ChatRequest, send: Send): Promise<boolean> {
  return send({ ...request, toolChoice: undefined, responseFormat: undefined }).then(
    () => true,
    () => false,
  )
}
