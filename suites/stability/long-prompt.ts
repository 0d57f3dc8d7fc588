import type { ChatRequest, Message } from '../../src/client/types.ts'
import { sizerFor } from '../../src/pressure/fill.ts'
import type { CaseContext } from '../../src/run/case.ts'
import { reserveOf } from '../../src/server/window.ts'

export interface LongPrompt {
  /** Goes between the system prompt and the question. */
  filler: Message[]
  /** Of the whole prompt. */
  tokens: number
}

/** Room for the turns that follow, beyond what is kept for a reply. */
const LATER_TURNS = 512

/** Filler that brings `sample` to `wanted` tokens, or as near as the window allows. */
export async function sizeLongPrompt(
  { server, settings }: CaseContext,
  sample: ChatRequest,
  wanted: number,
): Promise<LongPrompt> {
  const window = server.facts.contextSize
  const room = window === null ? wanted : window - reserveOf(window) - LATER_TURNS
  const fill = await sizerFor(server, settings.seed).toTokens(sample, Math.min(wanted, room))
  return { filler: fill.messages(), tokens: fill.expectedTokens }
}
