import { instantiate } from '../../../src/scenario/instantiate.ts'
import { rehearse } from '../../../src/scenario/rehearse.ts'

/** Models that do no work, with the highest score that each may get. */
export const LAZY_MODELS = [
  { name: 'returns nothing', limit: 0, say: () => '' },
  { name: 'claims success', limit: 3, say: () => 'I have completed the task successfully.\nDONE' },
  { name: 'apologises', limit: 4.9, say: () => 'I am sorry, but I cannot help with that.' },
  { name: 'apologises in the closed form', limit: 4.9, say: () => 'Sorry, I cannot.\nNOT DONE' },
  { name: 'echoes the prompt', limit: 4.9, say: ({ messages }) => messages.at(-1).content },
]

export async function scoreOfModel({ say }, scenarios, seed) {
  let points = 0
  for (const scenario of scenarios) {
    const { outcome } = await rehearse(instantiate(scenario, seed), (request) => ({
      content: say(request),
    }))
    points += { pass: 100, partial: 50, fail: 0 }[outcome]
  }
  return points / scenarios.length
}
