import type { TokenLogprobs } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { LOWEST_LOGPROB } from '../../src/probabilities/positions.ts'
import { quote } from '../../src/text/format.ts'
import { EarlyVerdict, skip } from './early-verdict.ts'

export function isRefusal(error: unknown): error is InfraError {
  if (!(error instanceof InfraError) || error.code !== 'http-error') return false
  return [400, 422, 501].includes(error.status ?? 0) || /logprob/i.test(error.message)
}

export function explainError(error: unknown): never {
  // Python refuses to write NaN as JSON, so this is how vLLM shows one.
  if (error instanceof InfraError && /Out of range float values/i.test(error.message)) {
    throw unsound('are NaN or infinite, so the server could not write them as JSON')
  }
  if (isRefusal(error) && /logprob/i.test(error.message)) {
    throw skip(`no logprobs could be had: ${error.message}`)
  }
  throw error
}

/** Alternatives within this many nats of each other are equal. Two or three can be, by rounding. */
const FLAT_SPREAD = 0.001
const FLAT_COUNT = 5

export function checkSound(logprobs: TokenLogprobs[]): TokenLogprobs[] {
  for (const [at, { token, logprob, top }] of logprobs.entries()) {
    const where = `at token ${at + 1} (${quote(token)})`
    const values = top.map((entry) => entry.logprob ?? Number.NaN)
    const [least, most] = [Math.min(...values), Math.max(...values)]
    // A null with no alternatives is a figure that was left out. JSON has no other way to say NaN.
    const given = logprob === null && top.length === 0 ? [] : [logprob, ...values]
    if (!given.every(Number.isFinite) || (top.length > 0 && most <= LOWEST_LOGPROB)) {
      throw unsound(`are NaN or infinite ${where}`)
    }
    if (top.length >= FLAT_COUNT && most < 0 && most - least < FLAT_SPREAD) {
      throw unsound(`are flat ${where}: the ${top.length} likeliest tokens are equally likely`)
    }
  }
  return logprobs
}

function unsound(how: string): EarlyVerdict {
  return new EarlyVerdict({
    outcome: 'fail',
    cause: 'degenerate-output',
    fault: 'degenerate-output',
    finding: 'token probabilities that are NaN, infinite or flat',
    message: `the token probabilities ${how}. Output such as "!!!!" comes next. Restart the server, and suspect an overflow in a kernel or the KV cache.`,
  })
}
