import { createContext, Script } from 'node:vm'
import { UsageError } from './errors.ts'
import { valueAt } from './json.ts'
import { quote } from './text/format.ts'

const sandbox = createContext({})
const CALL = new Script('work()')
const PATTERN_MILLISECONDS = 250

/**
 * Gives `undefined` for work that takes too long. A regular expression may backtrack for hours, and
 * only `vm` can interrupt that.
 */
export function withinTime<T>(milliseconds: number, work: () => T): T | undefined {
  sandbox.work = work
  try {
    return CALL.runInContext(sandbox, { timeout: milliseconds })
  } catch (error) {
    if (valueAt(error, 'code') !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    return undefined
  }
}

/** A test by a user's regular expression, which throws if it takes too long. */
export function limitPattern(pattern: RegExp): (text: string) => boolean {
  let tooLong = Number.POSITIVE_INFINITY
  return (text) => {
    const test = () => withinTime(PATTERN_MILLISECONDS, () => pattern.test(text))
    // A busy machine can use up the time once. After that, a text as long is not tried again.
    const matches = text.length < tooLong ? (test() ?? test()) : undefined
    if (matches !== undefined) return matches
    tooLong = Math.min(tooLong, text.length)
    throw new UsageError(
      `The pattern ${quote(pattern.source)} took too long and was stopped. Write it without a repeat inside a repeat.`,
    )
  }
}
