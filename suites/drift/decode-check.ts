import type { Message } from '../../src/client/types.ts'
import { divergences } from '../../src/probabilities/divergence.ts'
import { packPositions, realAlternatives } from '../../src/probabilities/positions.ts'
import type { SelfCheck } from './against-itself.ts'
import { skip } from './early-verdict.ts'
import { inTurn } from './in-turn.ts'
import { isRefusal } from './soundness.ts'

/** How many tokens of the reply go back as prompt. */
const CUTS = [1, 2, 3, 4]
/** llama.cpp and Ollama continue a last assistant message unasked. vLLM and SGLang need these. */
const CONTINUE = { continue_final_message: true, add_generation_prompt: false }
const CANNOT_CONTINUE =
  'the server does not continue a reply token for token, so a decoded position could not be prefilled'

export const decodeCheck: SelfCheck = {
  scenario: 'decode',
  title: 'gives a decoded position the same probabilities as a prefilled one',
  where: 'between decoding and prefill',
  advice:
    'Try the server without speculation. This shows change, not harm: measure that with --suites tool-calls.',
  cost: { prefill: { tokens: 4000 }, output: { tokens: 72 } },
  async start({ context, prompts, ask, plain, cold }) {
    const extraBody = context.server.engine.continuesUnasked ? {} : CONTINUE
    const tally = { tried: 0, sameLength: 0, sameToken: 0 }

    async function compare(index: number): Promise<number[]> {
      const messages = [prompts.notes, prompts.question('decode', index)]
      const decoded = await plain(messages)
      const tokens = decoded.reply.logprobs ?? []
      const found = await inTurn(CUTS, async (cut) => {
        const position = tokens[cut]
        const content = tokens
          .slice(0, cut)
          .map(({ token }) => token)
          .join('')
        // Templates trim a message, and a token may end inside a character.
        const survives = content === content.trim() && decoded.reply.content.startsWith(content)
        if (!position || realAlternatives(position).length === 0 || !survives) return []
        const begun: Message[] = [...messages, { role: 'assistant', content }]
        const prefilled = await ask(begun, { tokens: 1, cache: cold, extraBody }).catch((error) => {
          throw isRefusal(error) ? skip(`${CANNOT_CONTINUE}: ${error.message}`) : error
        })
        tally.tried++
        // Any other count means other tokens, and so another position.
        if (!decoded.promptTokens || prefilled.promptTokens !== decoded.promptTokens + cut)
          return []
        tally.sameLength++
        if (prefilled.reply.logprobs?.[0]?.token === position.token) tally.sameToken++
        return divergences(packPositions([position]), prefilled.positions)
      })
      return found.flat()
    }

    return {
      async draw(indices) {
        const found = await inTurn(indices, compare)
        // A server that starts a new reply instead can match a count by chance.
        const continues =
          tally.sameLength >= tally.tried / 2 && tally.sameToken >= tally.sameLength / 2
        if (!continues) throw skip(`${CANNOT_CONTINUE}.`)
        return found
      },
      whyUntested: () =>
        tally.tried === 0
          ? skip(
              'no decoded position could be prefilled: the model was thinking, or only first tokens had real logprobs, as under speculative decoding.',
            )
          : undefined,
    }
  },
}
