import type { ChatRequest, Reasoning } from './types.ts'

/** The marks around thinking that a reasoning parser should consume: opening, then closing. */
const MARKS: [RegExp, RegExp][] = [
  [/<(?:\w+[:|])?think(?:ing|_\w+|:\w+)?>/, /<\/(?:\w+[:|])?think(?:ing|_\w+|:\w+)?>/],
  [/<(?:thoughts?|reasoning)>/, /<\/(?:thoughts?|reasoning)>/],
  [/\[THINK\]/, /\[\/THINK\]/],
  [/◁think▷/, /◁\/think▷/],
  [/<\|START_THINKING\|>/, /<\|END_THINKING\|>/],
  [/<\|begin_of_thought\|>/, /<\|end_of_thought\|>/],
  [/<\|inner_prefix\|>/, /<\|inner_suffix\|>/],
  [/<\|open\|>think<\|sep\|>/, /<\|close\|>think<\|sep\|>/],
  [/<\|plamo:begin_think:plamo\|>/, /<\|plamo:end_think:plamo\|>/],
  // Gemma 4, then gpt-oss.
  [/<\|channel>(?:thought)?/, /<channel\|>/],
  [
    /<\|channel\|>analysis<\|message\|>/,
    /(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>/,
  ],
]

const either = (side: 0 | 1): string => MARKS.map((pair) => pair[side].source).join('|')
export const THINKING_MARK = new RegExp(`(?<opens>${either(0)})|${either(1)}`, 'gi')

/** A prompt may well ask for these as a format of its own. */
const PLAIN_WORDS = /^<(thoughts?|reasoning)>/i

interface Spoken {
  content: string
  reasoning?: Reasoning
}

/** A reply or a message as the server sent it, for transcripts, histories and protocol checks. */
export function asSent<T extends Spoken>(spoken: T): T {
  const sent = spoken.reasoning?.sent
  return sent ? { ...spoken, content: sent.content, reasoning: sent.reasoning } : spoken
}

/** Whether the server left thinking in the content, as one with no reasoning parser does. */
export function leakedThinking({ content, reasoning }: Spoken): boolean {
  return reasoning?.sent !== undefined && reasoning.sent.content.trimStart() !== content
}

/** Leaves only the answer in `content`. White space after reasoning is the template's. */
export function separateThinking<T extends Spoken>(reply: T, request: ChatRequest): T {
  const { content, reasoning } = reply
  const parts = splitContent(content, request)
  if (!parts && !reasoning) return reply
  const answer = (parts?.answer ?? content).trimStart()
  if (answer === content) return reply
  const text = (reasoning?.text ?? '') + (parts?.thinking ?? '')
  return {
    ...reply,
    content: answer,
    reasoning: { fields: [], ...reasoning, text, sent: { content, reasoning } },
  }
}

function splitContent(
  content: string,
  request: ChatRequest,
): { thinking: string; answer: string } | undefined {
  let [thinking, answer, from, isOpen] = ['', '', 0, false]
  for (const { 0: mark, index, groups } of content.matchAll(THINKING_MARK)) {
    const opens = groups?.opens !== undefined
    const before = content.slice(from, index)
    const leads = opens && (answer + before).trim() === '' && !PLAIN_WORDS.test(mark)
    if (isOpen ? opens : !leads && isQuoted(mark, content[index - 1], request)) continue
    // A closing mark with no opening one ends thinking that the template opened.
    if (opens) answer += before
    else if (isOpen) thinking += before
    else [thinking, answer] = [thinking + answer + before, '']
    isOpen = opens
    from = index + mark.length
  }
  if (from === 0) return undefined
  const rest = content.slice(from)
  return isOpen ? { thinking: thinking + rest, answer } : { thinking, answer: answer + rest }
}

/** A mark in backticks, or one that the user or a tool wrote first, is part of the answer. */
function isQuoted(mark: string, previous: string | undefined, request: ChatRequest): boolean {
  if (previous === '`') return true
  const turns: unknown = request.body?.messages ?? request.body?.input ?? request.messages
  return [turns].flat().some((turn) => {
    const { role, filler } = Object(turn)
    return (
      !filler && role !== 'assistant' && role !== 'system' && JSON.stringify(turn).includes(mark)
    )
  })
}
