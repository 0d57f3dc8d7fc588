import { untrialledId } from '../../src/run/case-id.ts'
import type { RunRecord } from '../../src/run/record.ts'
import type { CaseResult } from '../../src/run/result.ts'
import type { Transcript, TranscriptEntry } from '../../src/run/transcript.ts'

export interface ShownTurn {
  role: string
  text: string
}

/** A transcript as who said what, with each call and each piece of reasoning apart. */
export function turnsOf({ entries }: Transcript): ShownTurn[] {
  return entries.flatMap(toTurns)
}

/** What the model said in the baseline, as far as that kept it. */
export function baselineTurnsOf({ gate }: RunRecord, { id }: CaseResult): ShownTurn[] | undefined {
  const said = new Map(Object.entries(gate?.baselineSaid ?? {})).get(untrialledId(id))
  return said?.map((line) => {
    const [, role = 'assistant', text = line] = /^(assistant|call): (.*)/s.exec(line) ?? []
    return { role, text }
  })
}

function toTurns(entry: TranscriptEntry): ShownTurn[] {
  if (entry.role !== 'assistant') return [{ role: entry.role, text: entry.content }]
  const { reasoning, content, calls, finishReason, parserError } = entry
  const turns = [
    { role: 'reasoning', text: reasoning?.text ?? '' },
    { role: 'assistant', text: content || (calls.length === 0 ? '(nothing)' : '') },
    ...calls.map((call) => ({ role: 'call', text: `${call.name} ${call.arguments}` })),
    { role: 'note', text: parserError ?? '' },
    { role: 'note', text: finishReason === 'length' ? 'cut off at the output budget' : '' },
  ]
  return turns.filter(({ text }) => text !== '')
}
