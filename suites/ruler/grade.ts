import { quote } from '../../src/text/format.ts'
import type { Grader } from '../graded/ask.ts'

/** RULER's metrics: the share of the gold strings in the answer, or for QA whether any is. */
export function graderOf(task: string): Grader {
  const anyWillDo = /^qa(?![a-z])/i.test(task)
  return {
    grade(answer, gold) {
      const text = answer.toLowerCase().replace(/[^\P{Cc}\x7f-\x9f]/gu, '\n')
      const missing = gold.filter((wanted) => !text.includes(wanted.toLowerCase()))
      const found = gold.length - missing.length
      return {
        score: anyWillDo ? Math.min(1, found) : found / gold.length,
        message: `the answer ${quote(answer.trim(), 80)} lacks ${quote(missing.join(anyWillDo ? ' or ' : ', '))}`,
      }
    },
  }
}
