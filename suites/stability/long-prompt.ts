import type { ChatRequest, Message } from '../../src/client/types.ts'
import { sizerFor } from '../../src/pressure/fill.ts'
import type { CaseContext } from '../../src/run/case.ts'
import { lastBlockEnd } from '../../src/server/cache-block.ts'
import { reserveOf } from '../../src/server/window.ts'

export interface SizedFiller {
  /** Goes between the system prompt and the question. */
  filler: Message[]
  /** Of the whole prompt. */
  tokens: number
}

/** Room for the turns that follow, beyond what is kept for a reply. */
const LATER_TURNS = 512

/** As near to `wanted` tokens as the window allows. */
export function fitToWindow(wanted: number, window: number | null | undefined): number {
  return window ? Math.min(wanted, window - reserveOf(window) - LATER_TURNS) : wanted
}

/** Covers the question, and a miss in sizing the filler. */
const PAST_BLOCK = 100

/** The length, up to `wanted`, at which requests that share a prompt prefill the least of it again. */
export function sharedLength(
  wanted: number,
  window: number | null | undefined,
  block: number | null,
): number {
  const most = fitToWindow(wanted, window)
  const end = lastBlockEnd(most - PAST_BLOCK, block)
  return end > most * 0.75 ? end + PAST_BLOCK : most
}

/** Filler that brings `sample` to `wanted` tokens, or as near as the window allows. */
export async function sizeLongPrompt(
  { server, settings }: CaseContext,
  sample: ChatRequest,
  wanted: number,
): Promise<SizedFiller> {
  const tokens = fitToWindow(wanted, server.facts.contextSize)
  const fill = await sizerFor(server, settings.seed).toTokens(sample, tokens)
  return { filler: fill.messages(), tokens: fill.expectedTokens }
}
