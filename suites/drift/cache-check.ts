import { freshNonce } from '../../src/client/cache-mode.ts'
import { divergences } from '../../src/probabilities/divergence.ts'
import { cacheBlockOf, withCacheHit } from '../../src/server/cache-block.ts'
import { formatCount } from '../../src/text/format.ts'
import { SELF_TOKENS, type SelfCheck } from './against-itself.ts'
import { depthsOf } from './defaults.ts'
import { exchangesFor, prefixOf, promptTokensAt, promptTokensPast } from './depth.ts'
import { skip, skipByChance } from './early-verdict.ts'
import { inTurn } from './in-turn.ts'
import { FIRST_DRAW } from './judge.ts'

/** Where the cache's block is not known, this passes one of up to 1,600 tokens. */
const USUAL_TOKENS = promptTokensPast(1600)

export const cacheCheck: SelfCheck = {
  scenario: 'cache',
  title: 'gives the same probabilities on a cache hit as cold',
  where: 'on a cache hit',
  advice:
    'Try the server without prefix caching. This shows change, not harm: measure that with --suites stability.',
  cost: {
    prefill: { tokens: FIRST_DRAW * USUAL_TOKENS },
    output: { tokens: 2 * FIRST_DRAW * SELF_TOKENS },
  },
  async start({ context, prompts, ask, witness }) {
    const { server, settings, signal, baseline } = context
    const room = promptTokensAt(server.facts.contextSize ?? Number.POSITIVE_INFINITY)
    const block = await cacheBlockOf(server, signal)
    const least = block ? promptTokensPast(block) : 0
    if (least > room) {
      throw skipByChance(
        `the cache is hit in blocks of ${formatCount(block ?? 0)} tokens, and the window is too small for a hit.`,
      )
    }
    const deepest = promptTokensAt(Math.max(...depthsOf(settings)))
    const length = Math.max(least, Math.min(USUAL_TOKENS, deepest, room))
    const prefix = prefixOf(settings.seed, await exchangesFor(context, length))
    // Each prompt is prefilled in full, so long ones are fewer and get longer replies.
    const saving = length > USUAL_TOKENS ? 2 : 1
    const tokens = SELF_TOKENS * saving
    const hits: (number | null)[] = []
    let isInUsage = false

    async function compare(index: number): Promise<number[]> {
      const messages = [...prefix, prompts.question('cache', index)]
      // In a new scope the first request is cold and the second is not, on any engine.
      const scope = { scope: freshNonce() }
      const [first, second] =
        server.engine.cacheSwitch === 'cache_prompt'
          ? (['cold', 'shared'] as const)
          : [scope, scope]
      const cold = await ask(messages, { tokens, cache: first })
      const warm = await withCacheHit(server, signal, () =>
        ask(messages, { tokens, cache: second }),
      )
      if (cold.sent) witness(cold, warm, [cold.sent])
      hits.push(warm.hit)
      isInUsage ||= warm.reply.usage.cachedTokens !== null
      // Two cold replies would only dilute the mean.
      return warm.hit === 0 ? [] : divergences(cold.positions, warm.positions)
    }
    return {
      firstDraw: FIRST_DRAW / saving,
      draw: (indices) => inTurn(indices, compare),
      whyUntested() {
        if (hits.some(Boolean)) {
          baseline.keep({ provedHit: true })
          return undefined
        }
        if (hits.includes(null)) {
          return skipByChance(
            'no cache hit could be proved, as the server reports no cached tokens. On vLLM, add --enable-prompt-tokens-details.',
          )
        }
        // A baseline that kept no proof may have assumed the hits that only the counters deny.
        const wasProved = isInUsage || baseline.kept.length > 0
        const why = 'no repeated prompt was a cache hit, so prefix caching seems to be off.'
        return wasProved ? skip(why) : skipByChance(why)
      },
    }
  },
}
