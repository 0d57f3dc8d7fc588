import type { PlanContext, Player } from '../../src/run/suite.ts'
import { loadCorpus } from './corpus.ts'
import type { RulerSettings } from './definition.ts'
import { solve, splitPrompt } from './solve.ts'

/** Reads the prompt. It knows a corpus's answer only when that question's paragraphs are there. */
export async function createPlayer(context: PlanContext<RulerSettings>): Promise<Player> {
  const { squad, hotpot } = await loadCorpus(context)
  const known = [...squad.questions, ...hotpot.questions]
  return ({ messages }) => {
    const prompt = messages.at(-1)?.content
    const parts = typeof prompt === 'string' ? splitPrompt(prompt) : undefined
    if (!parts) return undefined
    const { text, question } = parts
    const content =
      solve(text, question) ??
      known.find(
        (entry) =>
          question.startsWith(`Question: ${entry.question}\n`) &&
          entry.sources.every((source) => text.includes(source)),
      )?.answers[0]
    return content === undefined ? undefined : { content }
  }
}
