import { allEnded } from '../../src/all-ended.ts'
import type { Message } from '../../src/client/types.ts'
import { divergences } from '../../src/probabilities/divergence.ts'
import { servesOthers } from '../../src/server/occupancy.ts'
import { SELF_TOKENS, type SelfCheck } from './against-itself.ts'
import { skipByChance } from './early-verdict.ts'
import { inTurn } from './in-turn.ts'
import { FIRST_DRAW } from './judge.ts'

export const batchCheck: SelfCheck = {
  scenario: 'batch',
  title: 'gives the same probabilities in a batch as alone',
  where: 'in a batch',
  advice:
    'Try another attention back end, or no speculation. This shows change, not harm: measure that with --suites tool-calls --parallel 8.',
  cost: { prefill: { tokens: 1500 }, output: { tokens: 2 * FIRST_DRAW * SELF_TOKENS } },
  start: async ({ context: { server, signal }, prompts, ask, plain, cold, witness }) => ({
    async draw(indices) {
      const batch = indices.map((index): Message[] => [
        prompts.notes,
        prompts.question('batch', index),
      ])
      // Where neither side can be cold, both must be hits, or the batch is blamed for the cache.
      if (cold !== 'cold')
        await inTurn(batch, (messages) => ask(messages, { tokens: 1, cache: cold }))
      const alone = await inTurn(batch, plain)
      const sent = batch.map((messages) =>
        ask(messages, { tokens: SELF_TOKENS, cache: cold, burst: true }),
      )
      const together = await allEnded(sent)
      for (const [at, reading] of together.entries()) {
        const others = together.flatMap(({ sent }, other) => (sent && other !== at ? sent : []))
        witness(
          alone[at],
          reading,
          others.map((request) => ({ ...request, beside: true })),
        )
      }
      return alone.map(({ positions }, at) => divergences(positions, together[at]?.positions ?? ''))
    },
    whyUntested: async () =>
      (await servesOthers(server, signal))
        ? skipByChance('the server was serving others, so no request of ours was alone.')
        : undefined,
  }),
}
