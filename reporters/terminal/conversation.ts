import type { CaseResult } from '../../src/run/result.ts'
import { MARKS } from '../facts.ts'
import { type Block, blocksOf, note, section } from '../page/blocks.ts'
import { type Turn, turnsOf } from '../page/turns.ts'
import { pairWith, type RunSource } from '../run-source.ts'
import type { TerminalOptions } from './style.ts'
import { terminalSections } from './terminal-page.ts'

/** One case's conversation. With the baseline's run, what the two share comes once, and then each. */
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

  const side = (name: string, { record }: RunSource, own: CaseResult, rest: Turn[] = []) =>
    section(
      `${name}, ${record.id}${record.simulated ? ' (simulated)' : ''}`,
      ...rest.slice(shared).map(turnBlock),
      {
        type: 'code',
        text: `${MARKS[own.outcome]} ${own.cause ?? own.outcome}${own.message && `: ${own.message}`}`,
      },
      ...own.warnings.map((warning) => note(`Warning: ${warning}`)),
    )
  const opening = blocksOf(
    ...(turns ?? []).slice(0, shared).map(turnBlock),
    !turns && { type: 'code', text: result.excerpt ?? '' },
    !turns && note("The run's folder has no transcript of this case."),
    baselineRun &&
      !oldTurns &&
      note(
        `The baseline's run, ${baselineRun}, is not beside this one or has no such conversation.`,
      ),
  )
  const sections = [
    { title: `${result.id} ${result.title}`, blocks: opening },
    ...(baseline && old && oldTurns ? side("The baseline's run", baseline, old, oldTurns) : []),
    ...side('This run', run, result, turns),
  ]
  return terminalSections(sections, options)
}

function turnsIn({ transcriptOf }: RunSource, result: CaseResult): Turn[] | undefined {
  const transcript = transcriptOf?.(result)
  return transcript && turnsOf(transcript)
}

/** Later lines are indented, so that nothing a model writes can pass for another turn. */
function turnBlock({ role, text }: Turn): Block {
  return { type: 'code', label: role, text: text.replaceAll('\n', '\n  ') }
}
