import { freshNonce } from '../../src/client/cache-mode.ts'
import type { Message } from '../../src/client/types.ts'
import { divergences } from '../../src/probabilities/divergence.ts'
import { SELF_TOKENS, type SelfCheck } from './against-itself.ts'
import { depthsOf } from './defaults.ts'
import { prefixOf, sizeAt } from './depth.ts'
import { inTurn } from './in-turn.ts'

/** Hybrid models cache in blocks of up to 1,600 tokens, and a shorter prompt never hits. */
const CACHE_DEPTH = 2048

export const cacheCheck: SelfCheck = {
  scenario: 'cache',
  title: 'gives the same probabilities on a cache hit as cold',
  where: 'on a cache hit',
  advice:
    'Try the server without prefix caching. This shows change, not harm: measure that with --suites stability.',
  async start({ context, prompts, ask }) {
    const { server, settings } = context
    const deepest = Math.max(...depthsOf(settings))
    const depth = Math.min(CACHE_DEPTH, deepest, server.facts.contextSize ?? CACHE_DEPTH)
    const prefix = prefixOf(settings.seed, prompts, await sizeAt(context, prompts, depth))
    const hits: (number | null)[] = []

    async function compare(index: number): Promise<number[]> {
      const messages = [...prefix, prompts.question('cache', index)]
      // In a new scope the first request is cold and the second is not, on any engine.
      const scope = { scope: freshNonce() }
      const [first, second] =
        server.engine.cacheSwitch === 'cache_prompt'
          ? (['cold', 'shared'] as const)
          : [scope, scope]
      const cold = await ask(messages, { tokens: SELF_TOKENS, cache: first })
      const warm = await ask(messages, { tokens: SELF_TOKENS, cache: second })
      hits.push(warm.reply.usage.cachedTokens)
      if (hits.at(-1) === null)
        context.warn('the server reports no cached tokens, so the hits are assumed')
      return divergences(cold.positions, warm.positions)
    }
    return {
      draw: (indices) => inTurn(indices, compare),
      whyUntested: () =>
        hits.every((tokens) => tokens === 0)
          ? 'no repeated prompt was a cache hit, so prefix caching seems to be off.'
          : undefined,
    }
  },
}

export const batchCheck: SelfCheck = {
  scenario: 'batch',
  title: 'gives the same probabilities in a batch as alone',
  where: 'in a batch',
  advice:
    'Try another attention back end, or no speculation. This shows change, not harm: measure that with --suites tool-calls --parallel 8.',
  start: async ({ prompts, ask, plain, cold }) => ({
    async draw(indices) {
      const batch = indices.map((index): Message[] => [
        prompts.notes,
        prompts.question('batch', index),
      ])
      // Where neither side can be cold, both must be hits, or the batch is blamed for the cache.
      if (cold !== 'cold')
        await inTurn(batch, (messages) => ask(messages, { tokens: 1, cache: cold }))
      const alone = await inTurn(batch, plain)
      const sent = batch.map(plain)
      // No request may outlive its case.
      await Promise.allSettled(sent)
      const together = await Promise.all(sent)
      return alone.map(({ positions }, at) => divergences(positions, together[at]?.positions ?? ''))
    },
  }),
}
