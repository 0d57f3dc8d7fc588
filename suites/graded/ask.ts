import { findDefect } from '../../src/client/defects.ts'
import { findLoop } from '../../src/client/degeneration.ts'
import { refuseTruncatedPrompt } from '../../src/pressure/check-size.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import type { Server } from '../../src/server/connect.ts'
import { formatCount } from '../../src/text/format.ts'
import type { GradedQuestion } from './dataset.ts'
import { limitGarbage } from './limit-garbage.ts'
import { measureRow, type PromptSize } from './measure.ts'

/** With less room than this, a cut-off reply would say nothing about the model. */
const MIN_ROOM = 256
/** For a cold request's nonce, and whatever else a server adds after counting. */
const MARGIN = 16

export interface Grade {
  /** From 0 to 1. */
  score: number
  /** What was amiss. It is shown when the score is below 1. */
  message: string
}

export interface Grader {
  grade(answer: string, gold: string[]): Grade
  /** The tokens that a right answer takes, when that may be hundreds. */
  answerTokens?(gold: string[]): number
}

/** Asks one question and grades its final answer. A prompt with images has no known `size`. */
export async function askAndGrade(
  context: CaseContext,
  { question, size, grade, answerTokens }: Grader & { question: GradedQuestion; size?: PromptSize },
  onCounted?: (promptTokens: number | null) => void,
): Promise<Verdict> {
  const { server } = context
  const { messages, gold } = question
  limitGarbage()
  const needed = Math.min(server.maxTokens, Math.max(MIN_ROOM, answerTokens?.(gold) ?? 0))
  const tooLong = size && skipIfTooLong(server, (size.least + size.most) / 2, needed)
  if (tooLong) return tooLong
  const room = Math.floor(roomAfter(server, size?.most ?? 0))
  const maxTokens = Math.max(needed, Math.min(server.maxTokens, room))
  // A right answer that repeats itself is no sign of a broken server.
  const allowLoops = gold.some((text) => findLoop(text))

  const { request, reply } = await context.send({ messages, maxTokens }, { allowLoops })
  if (size) refuseTruncatedPrompt(size.least, reply.usage.promptTokens)
  onCounted?.(reply.usage.promptTokens)

  const checked = allowLoops ? { ...reply, content: reply.content.trim().slice(0, 8) } : reply
  const defect = findDefect({ request, reply: checked })
  if (!defect) return verdictOf(grade(reply.content, gold))
  const message =
    defect.cause === 'truncated' && maxTokens < server.maxTokens
      ? `the reply was cut off after the ${formatCount(maxTokens)} tokens that the window left for it. Use a larger window or a shorter length.`
      : defect.message
  return { outcome: 'fail', cause: defect.cause, message }
}

/** Asks a dataset's row, whose size is measured first. */
export async function askRow(
  context: CaseContext,
  row: GradedQuestion,
  grader: Grader,
): Promise<Verdict> {
  const size = await measureRow(context.server, row.messages)
  return askAndGrade(context, { question: row, size, ...grader })
}

export function verdictOf({ score, message }: Grade): Verdict {
  if (score >= 1) return { outcome: 'pass' }
  if (score > 0) return { outcome: 'partial', score, message }
  return { outcome: 'fail', cause: 'wrong-behaviour', message }
}

/** The message names no size, so that a report shows all such cases as one. */
export function skipIfTooLong(
  server: Server,
  promptTokens: number,
  needed = Math.min(server.maxTokens, MIN_ROOM),
): Verdict | undefined {
  if (roomAfter(server, promptTokens) >= needed) return undefined
  const window = formatCount(server.facts.contextSize ?? 0)
  return {
    outcome: 'skipped',
    message: `the prompt and an answer do not fit the window of ${window} tokens. Give shorter --lengths, or a larger window.`,
  }
}

function roomAfter({ facts }: Server, promptTokens: number): number {
  return (facts.contextSize ?? Number.POSITIVE_INFINITY) - promptTokens - MARGIN
}
