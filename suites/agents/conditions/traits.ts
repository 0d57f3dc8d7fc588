import { freshNonce } from '../../../src/client/cache-mode.ts'
import type { ChatRequest, Message } from '../../../src/client/types.ts'
import type { Random } from '../../../src/random.ts'
import type { CaseContext } from '../../../src/run/case.ts'
import { printPage } from '../../docvqa/page.ts'
import { fillerOf } from './conversation.ts'
import { ASK, drawCode, OPEN_TICKET, openedTicket, user } from './questions.ts'

/** What model cards recommend: Qwen's two modes, and Gemma's with the usual additions. */
export const CARD_SAMPLING = {
  instruct: { temperature: 0.7, top_p: 0.8, top_k: 20, presence_penalty: 1.5 },
  thinking: { temperature: 0.6, top_p: 0.95, top_k: 20 },
  wide: { temperature: 1, top_p: 0.95, top_k: 64, min_p: 0.01, repetition_penalty: 1.05 },
}
const UNSET = { temperature: null, top_p: null, top_k: null, min_p: null, seed: null }

/** A few tokens past three blocks of 1,600, so that its branches read little of it again. */
export const SHARED_TOKENS = 5300
export const FRESH_TOKENS = 2200
/** An agent that takes screenshots soon has as many in its history. */
const ALBUM_PAGES = 12

/** A request in the making, with what its reply must hold. */
export interface TraitRequest extends Omit<ChatRequest, 'messages'> {
  history: Message[]
  ending: Message[]
  expected: string[]
  leaves?: 'prefill' | 'output'
  /** What its response must not hold on the wire, and why. */
  forbids?: { pattern: RegExp; message: string }
}

interface TraitInputs {
  context: CaseContext
  code: string
  random: Random
}

interface TraitRow {
  /** Follows "a request with". */
  words: string
  set(materials: TraitInputs, draft: TraitRequest): Partial<TraitRequest>
}

const sampled = (words: string, extraBody: TraitRequest['extraBody']): TraitRow => ({
  words,
  set: (_, draft) => ({ extraBody: { ...draft.extraBody, ...extraBody } }),
})

const CALLING = { tools: [OPEN_TICKET], answerTokens: 96 }

function uncached({ context }: TraitInputs): Partial<TraitRequest> {
  const opening: Message = { role: 'system', content: `Session ${freshNonce()}.` }
  return { history: [opening, ...fillerOf(context, FRESH_TOKENS)] }
}

/** It would write on for minutes, were it not stopped when its client leaves. */
function endless({ context: { server } }: TraitInputs): Partial<TraitRequest> {
  return {
    ...{ ending: [user(ASK.count(1, 2000))], expected: [], stream: true },
    maxTokens: Math.min(2000, server.maxTokens),
    answerTokens: undefined,
    extraBody: server.engine.takesIgnoreEos ? { ignore_eos: true } : undefined,
  }
}

/** Each way in which a request can differ from a short, greedy one that repeats a code. */
export const TRAITS = {
  call: {
    words: 'a tool call',
    set: ({ code }) => ({ ...CALLING, ending: [user(ASK.open(code))] }),
  },
  calls: {
    words: 'two tool calls at once',
    set({ code, random }) {
      const expected = [code, drawCode(random)]
      return { ...CALLING, expected, ending: [user(ASK.open(...expected))] }
    },
  },
  json: {
    words: 'a JSON schema for its answer',
    set: ({ code }) => ({
      ending: [user(ASK.json(code))],
      responseFormat: { name: 'ticket', schema: OPEN_TICKET.parameters },
    }),
  },
  scripts: {
    words: 'text in several scripts',
    set: ({ code }) => ({
      ending: [user(ASK.echo(`東京 Привет 서울 ${code}`))],
      expected: ['東京', 'Привет', '서울', code],
    }),
  },
  writing: {
    words: 'a longer reply',
    set: () => ({ ending: [user(ASK.count(1, 20))], expected: ['19, 20'], answerTokens: 96 }),
  },
  image: {
    words: "an image in a user's message",
    set({ code }) {
      const image = { type: 'image' as const, url: printPage([code]) }
      return { ending: [{ role: 'user', content: [image, { type: 'text', text: ASK.read() }] }] }
    },
  },
  album: {
    words: `${ALBUM_PAGES} images`,
    set({ code }) {
      const pages = Array.from({ length: ALBUM_PAGES - 1 }, (_, at) => 'X'.repeat(at + 1))
      const images = [...pages, code].map((text) => ({
        type: 'image' as const,
        url: printPage([text]),
      }))
      return {
        ending: [
          {
            role: 'user',
            content: [...images, { type: 'text', text: `Look at the last one. ${ASK.read()}` }],
          },
        ],
      }
    },
  },
  'tool-image': {
    words: 'an image in a tool result',
    set: ({ code }) => ({
      tools: [OPEN_TICKET],
      ending: [
        user(`Open the ticket 10000, which is a picture. ${ASK.read()}`),
        ...openedTicket('10000', 'Here it is.', [printPage([code])]),
      ],
    }),
  },
  shared: {
    words: 'a long prefix',
    set: ({ context }) => ({ tools: [OPEN_TICKET], history: fillerOf(context, SHARED_TOKENS) }),
  },
  fresh: { words: 'a long prompt that is not cached', set: uncached },
  turn: {
    words: 'a tool result in its history',
    set: () => ({
      tools: [OPEN_TICKET],
      history: [
        user(ASK.open('20000')),
        ...openedTicket('20000', 'Opened.'),
        { role: 'assistant', content: 'It is open.' },
      ],
    }),
  },
  defaults: sampled("the server's own sampling defaults", UNSET),
  instruct: sampled('temperature 0.7 and a presence penalty', CARD_SAMPLING.instruct),
  focused: sampled('temperature 0.6, top_p and top_k', CARD_SAMPLING.thinking),
  wide: sampled('temperature 1, min_p and a repetition penalty', CARD_SAMPLING.wide),
  edges: sampled('sampler settings at their ends', {
    ...{ temperature: 0.01, top_p: 1, top_k: 0, min_p: 0, frequency_penalty: 0.1, logit_bias: {} },
    ...{ repeat_penalty: 1.05, repeat_last_n: 0, stop: [] },
  }),
  choices: {
    words: 'two sampled choices',
    set: () => ({ stream: false, extraBody: { ...CARD_SAMPLING.thinking, n: 2 } }),
  },
  uncounted: {
    words: 'no request for usage',
    set: () => ({
      stream: true,
      extraBody: { stream_options: null },
      forbids: {
        pattern: /"choices":\s*\[\]/,
        message: 'a chunk has no choices, which breaks a client that did not ask for the usage',
      },
    }),
  },
  whole: { words: 'no streaming', set: () => ({ stream: false }) },
  thinks: { words: 'thinking', set: () => ({ thinking: 'brief' }) },
  logprobs: { words: 'log probabilities', set: () => ({ logprobs: 2 }) },
  'leaves-prefill': {
    words: 'a client that leaves during prefill',
    set: (materials) => ({ ...endless(materials), ...uncached(materials), leaves: 'prefill' }),
  },
  'leaves-output': {
    words: 'a client that leaves during output',
    set: (materials) => ({ ...endless(materials), leaves: 'output' }),
  },
} satisfies Record<string, TraitRow>

export type RequestTrait = keyof typeof TRAITS

export function draftOf(
  context: CaseContext,
  traits: readonly RequestTrait[],
  random: Random,
): TraitRequest {
  const code = drawCode(random)
  const draft: TraitRequest = {
    ...{ history: [], ending: [user(ASK.echo(code))], expected: [code] },
    ...{ thinking: 'off', answerTokens: 32 },
  }
  for (const trait of traits) {
    const row: TraitRow = TRAITS[trait]
    Object.assign(draft, row.set({ context, code, random }, draft))
  }
  return draft
}

export function describeTraits(traits: readonly RequestTrait[]): string {
  return traits.map((trait) => TRAITS[trait].words).join(' and ')
}
