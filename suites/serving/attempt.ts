import type { Defect } from '../../src/causes.ts'
import { findDefect } from '../../src/client/defects.ts'
import type { ChatRequest, Exchange } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { timeTurns } from '../../src/load/watch-client.ts'
import { refuseTruncatedPrompt } from '../../src/pressure/check-size.ts'
import type { CaseContext } from '../../src/run/case.ts'
import type { ServingSettings } from './definition.ts'

/** `ownWaitMs` is about how much of the time to the first token was spent waiting for this client. */
export type TimedAttempt = { exchange: Exchange; ownWaitMs: number } | { error: unknown }

/** Sends one timed request. It never rejects. */
export async function attempt(
  request: ChatRequest,
  context: CaseContext<ServingSettings>,
): Promise<TimedAttempt> {
  let startedAt = 0
  let sending: Promise<number> | undefined
  let reading: Promise<number> | undefined
  try {
    const exchange = await context.send(
      { ...request, stream: true },
      {
        cache: context.settings.perfCache ? 'shared' : 'cold',
        // Loops are looked for once the clock has stopped.
        allowLoops: true,
        burst: true,
        // From the first try, since a wait after HTTP 429 is a wait for the user too.
        onRequest: () => {
          startedAt = performance.now()
          // One turn connects, and the next writes.
          sending = timeTurns(2)
        },
        onOutput: () => {
          reading ??= timeTurns(1)
        },
      },
    )
    const ownWaitMs = ((await sending) ?? 0) + ((await reading) ?? 0)
    return { exchange: { ...exchange, timing: { ...exchange.timing, startedAt } }, ownWaitMs }
  } catch (error) {
    return { error }
  }
}

/** After these, each further request would only wait and fail in the same way. */
export function isFatal(tried: TimedAttempt): boolean {
  if (!('error' in tried)) return false
  const { error } = tried
  return !(error instanceof InfraError) || error.permanent || error.code === 'timeout'
}

/** The tasks at the end of our prompts differ by a few tokens. */
const TASK_TOKENS = 16

/** Sorts attempts into successes, bad replies, and those that measured nothing. */
export function sortAttempts(
  attempts: readonly TimedAttempt[],
  promptTokens = 0,
): { successes: Exchange[]; defects: Defect[]; errors: unknown[] } {
  const sorted: ReturnType<typeof sortAttempts> = { successes: [], defects: [], errors: [] }
  for (const tried of attempts) {
    try {
      if ('error' in tried) throw tried.error
      refuseTruncatedPrompt(promptTokens - TASK_TOKENS, tried.exchange.reply.usage.promptTokens)
      const defect = defectOf(tried.exchange)
      if (defect) sorted.defects.push(defect)
      else sorted.successes.push(tried.exchange)
    } catch (error) {
      sorted.errors.push(error)
    }
  }
  return sorted
}

function defectOf(exchange: Exchange): Defect | undefined {
  const defect = findDefect(exchange)
  // Running out of budget, even while still reasoning, is what a timed request is meant to do.
  if (defect?.cause === 'degenerate-output' || defect?.cause === 'tool-parser-error') return defect
  if (exchange.timing.outputAt.length > 0) return undefined
  const { content, reasoning } = exchange.reply
  if (!content && !reasoning) return { cause: 'empty-answer', message: 'the reply has no token' }
  throw new InfraError(
    'broken-stream',
    'the reply came whole and not as a stream, so its first token has no time. Turn streaming on ' +
      'in the server and any proxy.',
  )
}
