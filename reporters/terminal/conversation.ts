import { firstLine } from '../../src/run/findings.ts'
import type { CaseResult } from '../../src/run/result.ts'
import { MARKS } from '../facts.ts'
import { type Block, blocksOf, note, section } from '../page/blocks.ts'
import { baselineTurnsOf, type ShownTurn, turnsOf } from '../page/turns.ts'
import { pairWith, type RunSource } from '../run-source.ts'
import type { TerminalOptions } from './style.ts'
import { terminalSections } from './terminal-page.ts'

/** One case's outcome and conversation. With the baseline's run, what the two share comes once, and then each. */
export function renderConversation(
  result: CaseResult,
  run: RunSource,
  baseline: RunSource | undefined,
  options?: TerminalOptions,
): string {
  const old = pairWith(run.record, baseline?.record)(result)
  const [turns, oldTurns] = [turnsIn(run, result), baseline && old && turnsIn(baseline, old)]
  const parting = (turns ?? []).findIndex(
    ({ role, text }, at) => oldTurns && (role !== oldTurns[at]?.role || text !== oldTurns[at].text),
  )
  const shared = parting < 0 ? (turns?.length ?? 0) : parting
  const { baselineRun } = run.record.gate ?? {}

  const kept = oldTurns ? undefined : baselineTurnsOf(run.record, result)
  const loss = run.record.gate?.evidence?.[result.id]

  const side = (name: string, { record }: RunSource, ending: Block, rest: ShownTurn[] = []) =>
    section(
      `${name}, ${record.id}${record.simulated ? ' (simulated)' : ''}`,
      ...rest.slice(shared).map(turnBlock),
      ending,
    )
  // The failure comes first, since a conversation can run to hundreds of lines.
  const opening = blocksOf(
    outcomeBlock(result, result.message),
    loss && `Worse than in the baseline: ${loss}`,
    ...result.warnings.map((warning) => note(`Warning: ${warning}`)),
  )
  const conversation = blocksOf(
    ...(turns ?? []).slice(0, shared).map(turnBlock),
    !turns && { type: 'code', text: result.excerpt ?? '' },
    !turns && note("The run's folder has no transcript of this case."),
    baselineRun &&
      !oldTurns &&
      !kept &&
      result.outcome !== 'pass' &&
      note(
        `The baseline keeps no reply for this case, and its run, ${baselineRun}, is not beside this one or lacks it.`,
      ),
  )
  const sections = [
    { title: `${result.id} ${result.title}`, blocks: opening },
    ...section('In the baseline, the model said', ...(kept ?? []).map(turnBlock)),
    ...section('The conversation', ...conversation),
    ...(baseline && old && oldTurns
      ? side("The baseline's run", baseline, outcomeBlock(old, old.message), oldTurns)
      : []),
    ...side('This run', run, outcomeBlock(result, firstLine(result.message)), turns),
  ]
  return terminalSections(sections, options)
}

function outcomeBlock({ outcome, cause }: CaseResult, message: string): Block {
  return { type: 'code', text: `${MARKS[outcome]} ${cause ?? outcome}${message && `: ${message}`}` }
}

function turnsIn({ transcriptOf }: RunSource, result: CaseResult): ShownTurn[] | undefined {
  const transcript = transcriptOf?.(result)
  return transcript && turnsOf(transcript)
}

/** Later lines are indented, so that nothing a model writes can pass for another turn. */
function turnBlock({ role, text }: ShownTurn): Block {
  return { type: 'code', label: role, text: text.replaceAll('\n', '\n  ') }
}
