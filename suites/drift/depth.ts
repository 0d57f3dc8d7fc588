import type { Message } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { sizerFor } from '../../src/pressure/fill.ts'
import { createFiller } from '../../src/pressure/filler.ts'
import type { CaseContext, CaseSpec } from '../../src/run/case.ts'
import type { Probabilities } from '../../src/run/sections/probabilities.ts'
import type { Settings } from '../../src/settings/schema.ts'
import { formatCount } from '../../src/text/format.ts'
import { skip } from './ask.ts'
import type { Prompts } from './prompts.ts'

export type Size = Pick<Probabilities, 'depth' | 'exchanges'>

/** Room for the longest question, the reply, and the sizer's error. */
const promptTokensAt = (depth: number): number => Math.floor(depth * 0.98) - 100
/** A window a little under a depth, such as 32,000 tokens, is tested to its end instead. */
const NEARLY = 0.75
/** For a server that counts no tokens. Few tokenizers need more tokens than this for English. */
const CHARACTERS_PER_TOKEN = 3.5

/** How much filler brings the prompts to a depth. `kept` is the size that a baseline used. */
export async function sizeAt(
  context: CaseContext,
  { notes }: Prompts,
  wanted: number,
  kept?: Size,
): Promise<Size> {
  const { server, settings } = context
  const window = server.facts.contextSize ?? Number.POSITIVE_INFINITY
  if (window < (kept?.depth ?? wanted * NEARLY)) {
    throw skip(
      `prompts of ${formatCount(kept?.depth ?? wanted)} tokens were left out: the window is ${formatCount(window)}.`,
    )
  }
  if (kept || wanted === 0) return { depth: kept?.depth ?? 0, exchanges: kept?.exchanges ?? 0 }

  const depth = Math.min(wanted, window)
  const tokens = promptTokensAt(depth)
  const messages: Message[] = [notes, { role: 'user', content: 'Go on.' }]
  try {
    const fill = await sizerFor(server, settings.seed).toTokens({ messages }, tokens)
    return { depth, exchanges: fill.messages().length / 2 }
  } catch (error) {
    if (!(error instanceof InfraError) || error.code !== 'harness-error') throw error
    context.warn('the server counts no tokens, so the depth is an estimate')
    const characters = tokens * CHARACTERS_PER_TOKEN - notes.content.length
    return { depth, exchanges: createFiller(settings.seed).exchangesWithin(characters) }
  }
}

/** Against a baseline, a depth that has not moved is cleared after a third of its questions. */
export function prefillAt(depth: number, settings: Settings): CaseSpec['prefill'] {
  const { contextSize = Number.POSITIVE_INFINITY, baseline, update } = settings
  if (contextSize < depth * NEARLY) return { tokens: 0 }
  const tokens = Math.max(100, promptTokensAt(Math.min(depth, contextSize)))
  return { tokens, prefix: 'notes', requests: baseline && !update ? 8 : 30 }
}

/** What comes before the question. Every depth starts with every shallower one. */
export function prefixOf(seed: number, { notes }: Prompts, { exchanges }: Size): Message[] {
  return [notes, ...createFiller(seed).messages(exchanges)]
}
