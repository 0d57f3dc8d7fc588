import type { CaseContext } from '../../src/run/case.ts'
import { quote } from '../../src/text/format.ts'
import type { Grader } from '../graded/ask.ts'
import type { MrcrSettings } from './definition.ts'
import { sequenceRatio } from './sequence-ratio.ts'

/** The published grader. Its gold is the prefix, then the text that must follow it. */
export function graderFor({
  settings,
  metrics,
}: Pick<CaseContext<MrcrSettings>, 'settings' | 'metrics'>): Grader {
  return {
    answerTokens: (gold) => Math.ceil(gold.join('').length / 3),
    grade(reply, [prefix = '', expected = '']) {
      const answer = settings.mrcrTrim ? reply.trim() : reply
      metrics.prefixMissing = answer.startsWith(prefix) ? 0 : 1
      if (metrics.prefixMissing) {
        const message = answer.trimStart().startsWith(prefix)
          ? 'prefix missing: white space comes before it, which scores 0. Pass --mrcr-trim to allow that.'
          : `prefix missing: the reply starts ${quote(answer.slice(0, 40).toWellFormed())}, not ${quote(prefix)}`
        return { score: 0, message }
      }
      const wanted = settings.mrcrTrim ? expected.trimEnd() : expected
      const score = sequenceRatio(answer.slice(prefix.length), wanted)
      return { score, message: `the reply's likeness to the text asked for is ${score.toFixed(3)}` }
    },
  }
}

/** Trimming changes scores, so runs with it and without it must not pair. */
export function revisionWith(revision: string, trim: boolean): string {
  return trim ? `${revision}-trimmed` : revision
}
