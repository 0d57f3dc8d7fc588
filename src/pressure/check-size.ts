import { InfraError } from '../errors.ts'
import { formatCount } from '../text/format.ts'

const TOLERANCE = 0.01
/** Further below its expected size than sizing can explain. */
const TRUNCATED = 0.03

/** Throws when the server counted a much shorter prompt than was sent, since it then cut it. */
export function refuseTruncatedPrompt(expected: number, counted: number | null): void {
  if (counted === null || counted >= expected * (1 - TRUNCATED)) return
  throw new InfraError(
    'prompt-truncated',
    `the server counted ${formatCount(counted)} tokens of a prompt of about ${formatCount(expected)}, ` +
      'so it cut the prompt silently. Raise its window (for Ollama, OLLAMA_CONTEXT_LENGTH), or ' +
      'set --context-size to the real one.',
  )
}

/** A warning when the first prompt's real size is unknown or off. */
export function sizeWarning(expected: number, counted: number | null): string | undefined {
  // A stream that we stop for looping has none either, so this must not blame the server.
  if (counted === null) return "the reply had no usage, so the prompt's size is an estimate"
  if (Math.abs(counted - expected) <= expected * TOLERANCE) return undefined
  return `the prompt counted ${formatCount(counted)} tokens where ${formatCount(expected)} were planned`
}
