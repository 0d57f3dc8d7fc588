import type { Defect, FailCause } from '../causes.ts'
import { findDefect } from '../client/defects.ts'
import type { Exchange } from '../client/types.ts'
import { isAssertionError } from '../matchers/matcher.ts'
import type { CaseContext, CaseSpec, SuiteVerdict } from '../run/case.ts'

/** No case can have wanted these, while one may well cut a reply short or expect silence. */
const WIRE_DEFECTS: FailCause[] = [
  'degenerate-output',
  'tool-parser-error',
  'leaked-tool-call',
  'malformed-arguments',
]

/** Runs a case of a suite without the trait `judgesReplies`, and holds its verdict to its replies. */
export async function runJudgingReplies(
  spec: CaseSpec,
  context: CaseContext,
): Promise<SuiteVerdict> {
  let last: Exchange | undefined
  let broken: Defect | undefined
  let outage: unknown
  const send: CaseContext['send'] = async (request, options) => {
    last = await context.send(request, options).catch((error: unknown) => {
      outage = error
      throw error
    })
    const defect = findDefect(last)
    if (defect && WIRE_DEFECTS.includes(defect.cause)) broken ??= defect
    return last
  }
  let verdict: SuiteVerdict
  try {
    verdict = await spec.run({ ...context, send })
  } catch (error) {
    if (!isAssertionError(error)) throw error
    verdict = { outcome: 'fail', message: error.message }
  }
  // JavaScript may return nothing, which the runner then refuses.
  const outcome = verdict?.outcome
  // A case that catches an outage must not be able to score it.
  if (outage && (outcome === 'fail' || outcome === 'partial')) throw outage
  if (broken && (outcome === 'pass' || outcome === 'partial')) return { outcome: 'fail', ...broken }
  if (verdict?.outcome !== 'fail' || verdict.cause || !last) return verdict
  return { ...verdict, ...findDefect(last) }
}
