import { ownMessages } from '../client/history.ts'
import type { Message, Reply } from '../client/types.ts'
import { plural, shorten } from '../text/format.ts'
import { oneLine } from '../text/printable.ts'

export type TranscriptEntry =
  | { role: 'system' | 'user' | 'tool' | 'note'; content: string }
  /** A reply that came during the case, whole. */
  | ({ role: 'assistant' } & Reply)
  /** An assistant message that was written into the prompt. */
  | { role: 'history'; content: string }

export interface Transcript {
  case: string
  entries: TranscriptEntry[]
}

/** Long prompts come from a seed or a dataset, so only their two ends are kept. */
const MAX_PROMPT_CHARACTERS = 12_000
const MAX_PROMPT_MESSAGES = 60

/** The entries for a request's messages, less those that the request before it held. */
export function entriesFor(
  messages: readonly Message[],
  previous: readonly Message[] | undefined,
  seed: number,
): TranscriptEntry[] {
  const continues = previous?.every((message, index) => message === messages[index])
  const added = continues ? messages.slice(previous?.length) : messages
  // What the server last said is in the transcript already.
  const fresh = continues && added[0]?.role === 'assistant' ? added.slice(1) : added

  const entries = ownMessages(fresh).map(toEntry)
  const fillers = fresh.length - entries.length
  if (fillers > 0) {
    const content = `${plural(fillers, 'filler message')} from seed ${seed}`
    const at = fresh.findIndex((message) => message.filler)
    entries.splice(at, 0, { role: 'note', content })
  }
  const excess = entries.length - MAX_PROMPT_MESSAGES
  if (excess > 1) {
    entries.splice(2, excess, { role: 'note', content: `${plural(excess, 'message')} left out` })
  }
  return entries
}

function toEntry({ role, content }: Message): TranscriptEntry {
  const text =
    typeof content === 'string'
      ? content
      : content.map((part) => (part.type === 'text' ? part.text : '[image]')).join('\n')
  return {
    role: role === 'assistant' ? 'history' : role,
    content: shorten(text, MAX_PROMPT_CHARACTERS),
  }
}

const EXCERPT_LINES = 14

/** The end of a transcript as a few plain lines. */
export function excerptOf(entries: readonly TranscriptEntry[]): string {
  const lines = entries.flatMap((entry): [string, string][] => {
    if (entry.role === 'system') return []
    if (entry.role !== 'assistant') return [[entry.role, entry.content]]
    const parts: [string, string][] = [
      ['reasoning', entry.reasoning?.text ?? ''],
      ['assistant', entry.content],
      ...entry.calls.map((call): [string, string] => ['call', `${call.name} ${call.arguments}`]),
    ]
    const said = parts.filter(([, text]) => text.trim())
    return said.length > 0 ? said : [['assistant', '(nothing)']]
  })
  const shown = lines.map(([who, text]) => `${who}: ${oneLine(shorten(text, 300))}`)
  if (shown.length > EXCERPT_LINES) shown.splice(2, shown.length - EXCERPT_LINES, '…')
  return shown.join('\n')
}

/** What the model said or called last, from an excerpt. */
export function lastReplyOf(excerpt: string): string | undefined {
  return excerpt
    .match(/^(?:assistant|call|reasoning): .*/gm)
    ?.at(-1)
    ?.replace(/^assistant: /, '')
}
