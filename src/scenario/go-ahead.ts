import { SENTENCE_END } from '../matchers/plain-text.ts'
import type { Turn } from '../matchers/trace.ts'
import { callsOf, type SolutionStep } from './solution.ts'

const ASKING =
  /\?|\b(?:confirm(?:ation)?|let me know|go[- ]ahead|proceed|say (?:so|the word)|tell me|reply|approv(?:e|al)|your (?:ok|okay|permission|say-so|consent|word|decision|call)|before I|say \W?yes|if you(?:'re| are) (?:sure|happy)|if you (?:agree|want me)|(?:shall|should|may) I|would you like|do you want)\b/i
/** An offer of more help follows a claim that the work is done, and asks leave for nothing. */
const CLOSING =
  /\b(?:anything (?:else|more)|(?:other|further|any) (?:questions?|help|assistance))\b/i

/** The user's leave, for a model that asked for it while a write of this turn is still to be made. */
export function goAhead(
  { answer, calls }: Turn,
  steps: readonly SolutionStep[],
  writers: readonly string[],
): string | undefined {
  const due = callsOf(steps)
  const isUnfinished = writers.some(
    (name) =>
      calls.filter((call) => call.name === name).length <
      due.filter(({ tool }) => tool === name).length,
  )
  const sentences = answer.replace(/\?|, or (?=is there|do you)/g, '?. ').split(SENTENCE_END)
  const isAsking = sentences.some((sentence) => ASKING.test(sentence) && !CLOSING.test(sentence))
  return isUnfinished && isAsking ? 'Yes, go ahead.' : undefined
}
