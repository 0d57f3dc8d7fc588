import { decodeChatReply } from '../../src/client/chat/assemble.ts'
import { WIRE_FORMATS } from '../../src/client/formats.ts'
import type { Message } from '../../src/client/types.ts'
import type { WireFormat } from '../../src/client/wire-format.ts'
import { isRecord, listAt, textAt, valueAt } from '../../src/json.ts'

/** Has every kind of turn that the suite's prompts have, so it shows all that a template puts around them. */
export const SAMPLE: Message[] = [
  { role: 'system', content: 'Xnotes' },
  { role: 'user', content: 'Xquestion' },
  { role: 'assistant', content: 'Xanswer' },
  { role: 'user', content: 'Xlast' },
]
const AROUND_SAMPLE = /^(.*)Xnotes(.*)Xquestion(.*)Xanswer(.*)Xlast(.*)$/s
const TAG = /<[^<>\s]+>/g

/**
 * Sends a conversation to `/v1/completions`, written as `template` wrote the sample. `undefined` for
 * a template that moves or drops messages.
 */
export function rawPromptFormat(template: string): WireFormat | undefined {
  const [, opening, afterNotes, afterQuestion, afterAnswer, closing] =
    AROUND_SAMPLE.exec(template) ?? []
  if (opening === undefined) return undefined
  const after = { system: afterNotes, user: afterQuestion, assistant: afterAnswer, tool: '' }
  return {
    ...WIRE_FORMATS.chat,
    path: '/completions',
    encode(request) {
      const turns = request.messages.map(
        ({ role, content }, at, { length }) =>
          `${content}${at === length - 1 ? closing : after[role]}`,
      )
      return {
        ...WIRE_FORMATS.chat.encode({ ...request, messages: [], logprobs: undefined }),
        messages: undefined,
        prompt: opening + turns.join(''),
        logprobs: request.logprobs,
        // vLLM would add a second start token, and llama.cpp would give special tokens no text.
        add_special_tokens: false,
        preserved_tokens: [...new Set(template.match(TAG))],
      }
    },
    decode(body) {
      const choice = valueAt(body, 'choices', 0)
      // No parser has read it, so its tags are not the server's defects.
      const content = textAt(choice, 'text')?.replace(TAG, '')
      if (!isRecord(body) || content === undefined) return undefined
      const logprobs = { content: asChatLogprobs(valueAt(choice, 'logprobs')) }
      const finish = valueAt(choice, 'finish_reason')
      const choices = [{ message: { content }, logprobs, finish_reason: finish }]
      return decodeChatReply({ ...body, choices })
    },
  }
}

/** llama.cpp writes them as on Chat Completions, and the others as parallel lists. */
function asChatLogprobs(logprobs: unknown): unknown {
  return (
    valueAt(logprobs, 'content') ??
    listAt(logprobs, 'tokens').map((token, at) => ({
      token,
      logprob: valueAt(logprobs, 'token_logprobs', at),
      top_logprobs: alternativesOf(valueAt(logprobs, 'top_logprobs', at)),
    }))
  )
}

/** They come keyed by text, so tokens that end inside a character overwrite each other's figures. */
function alternativesOf(byText: unknown): unknown[] {
  const entries = Object.entries(byText ?? {})
  if (entries.some(([token]) => token === '' || token.includes('\uFFFD'))) return []
  return entries.map(([token, logprob]) => ({ token, logprob }))
}
