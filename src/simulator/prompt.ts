import type { ChatRequest, Message } from '../client/types.ts'
import type { ModelTurn } from '../run/suite.ts'

/** One stretch of a rendered prompt: the tools, or a message. */
export interface Segment {
  text: string
  tokens: number
}

/** What a chat template wraps around each message. */
const FRAME_TOKENS = 4
const IMAGE_TOKENS = 256

export interface Tokenizer {
  count(text: string): number
  split(text: string): string[]
  /** Renders the tools first, as real templates do. */
  render(request: ChatRequest): Segment[]
}

export function createTokenizer(charactersPerToken: number): Tokenizer {
  const count = (text: string): number => Math.ceil(text.length / charactersPerToken)
  const segment = (text: string, images = 0): Segment => ({
    text,
    tokens: count(text) + FRAME_TOKENS + images * IMAGE_TOKENS,
  })

  function renderMessage(message: Message): Segment {
    if (message.role === 'assistant') {
      return segment(textOfTurn({ ...message, reasoning: message.reasoning?.text }))
    }
    if (message.role === 'tool') return segment(message.content, message.images?.length)
    if (typeof message.content === 'string') return segment(message.content)
    const texts = message.content.flatMap((part) => (part.type === 'text' ? part.text : []))
    return segment(texts.join('\n'), message.content.length - texts.length)
  }

  return {
    count,
    split: (text) =>
      Array.from({ length: count(text) }, (_, at) =>
        text.slice(at * charactersPerToken, (at + 1) * charactersPerToken).toWellFormed(),
      ),
    render: ({ tools, messages }) => [
      ...(tools?.length ? [segment(JSON.stringify(tools))] : []),
      ...messages.map(renderMessage),
    ],
  }
}

export function textOfTurn({ reasoning = '', content = '', calls }: ModelTurn): string {
  return reasoning + content + (calls?.map((call) => call.name + call.arguments).join('') ?? '')
}

export function tokensOf(segments: readonly Segment[]): number {
  return segments.reduce((total, { tokens }) => total + tokens, 0)
}
