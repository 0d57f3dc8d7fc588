import type { Defect } from '../causes.ts'
import { findDefect, type JudgedExchange } from '../client/defects.ts'
import { isUsageError } from '../errors.ts'
import { compileJsonSchema } from '../json-schema.ts'
import { quote } from '../text/format.ts'

/** Clients ask for a token or two to see that a server is up. */
const PROBE_TOKENS = 16
/** Calls that are not of a function tool, which a reply is not assembled with. */
export const OTHER_CALL =
  /"type":\s*"(custom_tool|local_shell|shell|apply_patch)_call"|"function_call":\s*\{/

/** The defect of a reply to a user's own request, by the schemas of that request's tools. */
export function findOwnDefect(
  evidence: JudgedExchange & { raw: string },
  warn: (message: string) => void,
): Defect | undefined {
  const { request, reply } = evidence
  function check(name: string, args: Record<string, unknown>): string | undefined {
    const schema = request.tools?.find((tool) => tool.name === name)?.parameters ?? {}
    try {
      const problems = compileJsonSchema(schema, `the tool ${quote(name)}`)(args)
      if (problems.length === 0) return undefined
      return `the arguments of ${quote(name)} break its schema: ${problems.slice(0, 3).join('; ')}`
    } catch (error) {
      if (!isUsageError(error)) throw error
      warn(`some arguments were not checked. ${error.message}`)
      return undefined
    }
  }

  const defect = findDefect(evidence, check)
  if (defect?.cause === 'empty-answer' && OTHER_CALL.test(evidence.raw)) {
    warn('only calls of function tools are checked, and the model made another kind')
    return undefined
  }
  const isOwnLimit = (reply.usage.completionTokens ?? request.maxTokens) >= request.maxTokens
  if (defect?.cause !== 'truncated' || reply.calls.length > 0) return defect
  if (!isOwnLimit || !Number.isFinite(request.maxTokens)) return defect
  // Text that stops at the budget which the client chose is what the client asked for.
  const uncut = findDefect({
    request: { ...request, maxTokens: Number.POSITIVE_INFINITY },
    reply: { ...reply, finishReason: 'stop' },
  })
  return uncut && request.maxTokens > PROBE_TOKENS ? defect : undefined
}
