import { randomInt } from 'node:crypto'
import type { ChatRequest, Message } from './types.ts'

/**
 * How a request meets the server's prefix cache. `shared` reuses whatever is there and `cold`
 * reuses nothing. Requests with the same `scope` see each other's prefixes and nobody else's.
 */
export type CacheMode = 'shared' | 'cold' | { scope: string }

/** The engine's own switch: a salt, llama.cpp's `cache_prompt`, or none. */
export type CacheSwitch = 'cache_salt' | 'cache_prompt' | 'none'

/** Digits only, and always as many, so that every nonce takes the same number of tokens. */
export function freshNonce(): string {
  return String(randomInt(1e11, 1e12))
}

export function applyCacheMode(
  request: ChatRequest,
  mode: CacheMode,
  cacheSwitch: CacheSwitch,
): ChatRequest {
  if (mode === 'shared') return request
  const nonce = mode === 'cold' ? freshNonce() : mode.scope
  if (cacheSwitch === 'cache_salt') return withBody(request, { cache_salt: nonce })
  if (cacheSwitch === 'cache_prompt' && mode === 'cold') {
    return withBody(request, { cache_prompt: false })
  }
  return withNonce(request, `[${nonce}] `)
}

function withBody(request: ChatRequest, fields: Record<string, unknown>): ChatRequest {
  return { ...request, extraBody: { ...request.extraBody, ...fields } }
}

/** Some templates render the tools first and some the first message, so both get the nonce. */
function withNonce(request: ChatRequest, mark: string): ChatRequest {
  return {
    ...request,
    messages: request.messages.map((message, at) => (at === 0 ? marked(message, mark) : message)),
    tools: request.tools?.map((tool, at) =>
      at === 0 ? { ...tool, description: mark + tool.description } : tool,
    ),
  }
}

function marked(message: Message, mark: string): Message {
  if (typeof message.content === 'string') return { ...message, content: mark + message.content }
  return { role: 'user', content: [{ type: 'text', text: mark }, ...message.content] }
}

/** Takes the nonce off a text again, for a reader that has to recognise the prompt. */
export function withoutNonce(text: string): string {
  return text.replace(/^\[\d{12}\] /, '')
}
