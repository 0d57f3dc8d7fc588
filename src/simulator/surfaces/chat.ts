import type { WireRequest } from '../../client/types.ts'
import { valueAt } from '../../json.ts'
import { type Answer, piecesOf, type StreamEvent, type Surface } from '../surface.ts'

export const chatSurface: Surface = {
  api: 'chat',

  body(answer, request) {
    const message = {
      role: 'assistant',
      content: answer.content || null,
      reasoning: answer.reasoning || undefined,
      tool_calls: answer.calls.length
        ? answer.calls.map(({ id, ...call }) => ({ id, type: 'function', function: call }))
        : undefined,
    }
    return {
      ...envelope(answer, request, 'chat.completion'),
      choices: [
        {
          index: 0,
          message,
          logprobs: logprobsOf(answer, request),
          finish_reason: answer.finishReason,
        },
      ],
      usage: usageOf(answer),
    }
  },

  events(answer, request) {
    const base = envelope(answer, request, 'chat.completion.chunk')
    const chunk = (
      delta: object,
      finishReason: string | null = null,
      logprobs?: object,
    ): StreamEvent => ({
      data: { ...base, choices: [{ index: 0, delta, logprobs, finish_reason: finishReason }] },
    })
    const wantsUsage = valueAt(request.extraBody, 'stream_options', 'include_usage') === true
    return [
      chunk({ role: 'assistant', content: '' }),
      ...piecesOf(answer.reasoning).map((reasoning) => chunk({ reasoning })),
      ...piecesOf(answer.content).map((content) => chunk({ content })),
      ...answer.calls
        .flatMap(({ id, name, arguments: args }, index) => [
          { index, id, type: 'function', function: { name, arguments: '' } },
          ...piecesOf(args).map((piece) => ({ index, function: { arguments: piece } })),
        ])
        .map((entry) => chunk({ tool_calls: [entry] })),
      chunk({}, answer.finishReason, logprobsOf(answer, request)),
      ...(wantsUsage ? [{ data: { ...base, choices: [], usage: usageOf(answer) } }] : []),
      { data: '[DONE]' },
    ]
  },
}

function envelope({ id }: Answer, { model }: WireRequest, object: string): object {
  return { id: `chatcmpl-${id}`, object, created: Math.floor(Date.now() / 1000), model }
}

function logprobsOf({ logprobs }: Answer, request: WireRequest): object | undefined {
  const content = logprobs?.map(({ top, ...chosen }) => ({
    ...chosen,
    top_logprobs: top
      .toSorted((a, b) => (b.logprob ?? 0) - (a.logprob ?? 0))
      .slice(0, request.logprobs),
  }))
  return content && { content }
}

function usageOf({ promptTokens, completionTokens, cachedTokens }: Answer): object {
  return {
    prompt_tokens: promptTokens,
    completion_tokens: completionTokens,
    total_tokens: promptTokens + completionTokens,
    prompt_tokens_details: { cached_tokens: cachedTokens },
  }
}
