import { shorten } from '../text/format.ts'
import type { TranscriptEntry } from './transcript.ts'

const MAX_LINES = 8
const MAX_CHARACTERS = 240

/** A case's first calls and answers, short enough to stand on one line of a baseline. */
export function saidIn(entries: readonly TranscriptEntry[]): string[] {
  const lines = entries.flatMap((entry) => {
    if (entry.role !== 'assistant') return []
    const calls = entry.calls.map((call) => `call: ${call.name} ${call.arguments}`)
    const text = entry.content.trim() || (calls.length === 0 ? '(nothing)' : '')
    return [...(text ? [`assistant: ${text}`] : []), ...calls]
  })
  return lines.slice(0, MAX_LINES).map((line) => shorten(line, MAX_CHARACTERS))
}
