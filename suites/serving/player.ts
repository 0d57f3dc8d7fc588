import { createFiller } from '../../src/pressure/filler.ts'
import type { Player } from '../../src/run/suite.ts'
import { ESSAY_TASK } from './workload.ts'

/** More than any tokenizer fits in a token, so that the budget always ends the essay. */
const CHARACTERS_PER_TOKEN = 8
const MAX_TOKENS = 65_536

export function createEssayPlayer(seed: number): Player {
  const filler = createFiller(seed + 1)
  return ({ messages, maxTokens }) => {
    const task = messages.at(-1)?.content
    if (typeof task !== 'string' || !task.includes(ESSAY_TASK)) return undefined
    const exchanges = filler.exchangesWithin(Math.min(maxTokens, MAX_TOKENS) * CHARACTERS_PER_TOKEN)
    const texts = filler.messages(exchanges + 2).map(({ content }) => content)
    return { content: texts.slice(2).join(' ') }
  }
}
