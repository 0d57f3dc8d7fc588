import { perRun } from '../../src/memoize.ts'
import type { JudgedShift } from '../../src/probabilities/shift.ts'
import type { Verdict } from '../../src/run/case.ts'
import type { Server } from '../../src/server/connect.ts'
import { formatLength } from '../../src/text/format.ts'
import type { DriftContext } from './definition.ts'
import { describeFigures, describeMove } from './report.ts'

/** By depth, whether it moved. It only words a message, so a case that runs alone ends the same. */
const movedAt = perRun((_: Server) => new Map<number, boolean>())

export function toVerdict(
  context: DriftContext,
  depth: number,
  judgement: JudgedShift,
  promptChange: string | undefined,
): Verdict {
  const known = movedAt(context.server)
  if (judgement.state !== 'unclear') known.set(depth, judgement.state === 'moved')
  const figures = describeFigures(judgement)
  if (judgement.state !== 'moved') {
    if (promptChange) context.warn(`${promptChange}, but the probabilities held`)
    return { outcome: 'pass', message: `${figures}.` }
  }
  if (promptChange) {
    return {
      outcome: 'fail',
      cause: 'changed-prompt',
      fault: 'changed-prompt',
      finding: 'the same text became other tokens',
      message: `${promptChange}. The model reads another prompt, so its numerics cannot be compared.\n  ${figures}. See what that does to tool calls with --suites tool-calls,protocol.`,
    }
  }
  const held = [...known].flatMap(([other, moved]) => (other < depth && !moved ? other : []))
  const where = depth === 0 ? 'on short prompts' : `at ${formatLength(depth)} tokens`
  const upToDepth = Math.max(...held)
  const unchanged =
    held.length === 0
      ? ''
      : upToDepth === 0
        ? ' Short prompts are unchanged.'
        : ` Prompts of up to ${formatLength(upToDepth)} tokens are unchanged.`
  const suites =
    depth === 0 ? 'tool-calls' : `ruler --lengths ${formatLength(depth).replace(/,/g, '')}`
  return {
    outcome: 'fail',
    cause: 'changed-probabilities',
    fault: 'changed-probabilities',
    finding: 'token probabilities that moved from the baseline',
    message: `${where} the probabilities ${describeMove(judgement)}.${unchanged}\n  ${figures}. This shows change, not harm: measure that with --suites ${suites}.`,
  }
}
