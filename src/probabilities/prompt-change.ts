import type { PackedReply } from '../run/sections/probabilities.ts'
import { plural } from '../text/format.ts'

/**
 * Says how the same text became other tokens, if it did. A template wraps every prompt alike, so it
 * adds the same number to each. A tokenizer treats each text and script differently.
 */
export function describePromptChange(
  before: readonly PackedReply[],
  after: readonly PackedReply[],
): string | undefined {
  const changes = after.flatMap(({ promptTokens }, at) => {
    const earlier = before[at]?.promptTokens
    return promptTokens && earlier ? promptTokens - earlier : []
  })
  const changed = changes.filter((change) => change !== 0)
  const [first] = changed
  if (first === undefined) return undefined
  if (changes.every((change) => change === first)) {
    const way = first > 0 ? 'longer' : 'shorter'
    return `the chat template changed: every prompt is ${plural(Math.abs(first), 'token')} ${way}`
  }
  return `the tokenizer changed: ${changed.length} of ${changes.length} prompts count differently, each by its own amount`
}
