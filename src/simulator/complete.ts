import type { WireRequest } from '../client/types.ts'
import { textAt, valueAt } from '../json.ts'
import type { ModelTurn, Player } from '../run/suite.ts'
import { toAnswer } from './answer.ts'
import { constrain } from './constrain.ts'
import type { Hooks, Job } from './fault.ts'
import { forcedTurn } from './forced-output.ts'
import { formatEvent, sendError, sendJson, startStream } from './http.ts'
import { logprobsOf } from './logprobs.ts'
import type { PrefixCache } from './prefix-cache.ts'
import { type Tokenizer, textOfTurn, tokensOf } from './prompt.ts'
import type { Answer, Surface } from './surface.ts'

export interface SimulatedEngine {
  contextSize: number
  tokenizer: Tokenizer
  cache: PrefixCache
  hooks: readonly Hooks[]
  play: Player
}

const UNKNOWN_PROMPT: ModelTurn = { content: 'The simulator has no solution for this prompt.' }

/** Serves one completion request: count, look in the cache, play the model, write the reply. */
export async function complete(job: Job, surface: Surface, engine: SimulatedEngine): Promise<void> {
  const { contextSize, tokenizer, cache, hooks } = engine
  const isOver = (): boolean => job.response.headersSent || job.response.destroyed
  for (const { receive } of hooks) {
    await receive?.(job)
    if (isOver()) return
  }

  const { request, begun } = splitOffBegun(job.request)
  const segments = tokenizer.render(request)
  const promptTokens = tokensOf(segments) + tokenizer.count(begun)
  const asked = Number.isFinite(request.maxTokens) ? request.maxTokens : 1
  if (promptTokens + asked > contextSize) {
    sendError(job.response, 400, overflowMessage(contextSize, promptTokens, asked))
    return
  }
  const hit = cache.use(segments, textAt(request.extraBody, 'cache_salt') ?? '')
  job.promptTokens = promptTokens
  job.cachedTokens = valueAt(request.extraBody, 'cache_prompt') === false ? 0 : hit

  let turn = constrain(forcedTurn(request) ?? engine.play(request) ?? UNKNOWN_PROMPT, request)
  if (begun) turn = { content: turn.content?.slice(begun.length) }
  for (const hook of hooks) {
    turn = (await hook.turn?.(turn, job)) ?? turn
    if (isOver()) return
  }
  const budget = Math.min(request.maxTokens, contextSize - promptTokens)
  const plain = toAnswer(turn, job, tokenizer, budget)
  job.completionTokens = plain.completionTokens
  if (request.logprobs !== undefined) {
    const tokens = tokenizer.split(textOfTurn(turn)).slice(0, plain.completionTokens)
    plain.logprobs = logprobsOf(segments, begun, tokens)
  }
  const answer = hooks.reduce((sofar, hook) => hook.answer?.(sofar, job) ?? sofar, plain)
  await (request.stream ? writeStream : writeWhole)(answer, job, surface, hooks)
}

/** With vLLM's `continue_final_message`, the last message is the start of the reply. */
function splitOffBegun(request: WireRequest): { request: WireRequest; begun: string } {
  const last = request.messages.at(-1)
  const continues = valueAt(request.extraBody, 'continue_final_message') === true
  if (!continues || last?.role !== 'assistant') return { request, begun: '' }
  return { request: { ...request, messages: request.messages.slice(0, -1) }, begun: last.content }
}

type Write = (answer: Answer, job: Job, surface: Surface, hooks: readonly Hooks[]) => Promise<void>

const writeWhole: Write = async (answer, job, surface, hooks) => {
  const body = hooks.reduce(
    (sofar, hook) => hook.body?.(sofar, job) ?? sofar,
    surface.body(answer, job.request),
  )
  for (const { pace } of hooks) await pace?.({ index: 0, count: 1 }, job)
  if (!job.response.headersSent) sendJson(job.response, 200, body)
}

const writeStream: Write = async (answer, job, surface, hooks) => {
  const { response } = job
  const events = hooks.reduce(
    (sofar, hook) => hook.events?.(sofar, job) ?? sofar,
    surface.events(answer, job.request),
  )
  if (response.headersSent) return
  startStream(response)
  if (!hooks.some(({ pace }) => pace)) {
    response.end(events.map(formatEvent).join(''))
    return
  }
  for (const [index, event] of events.entries()) {
    for (const { pace } of hooks) await pace?.({ index, count: events.length, event }, job)
    if (response.destroyed) return
    response.write(formatEvent(event))
  }
  response.end()
}

function overflowMessage(window: number, prompt: number, output: number): string {
  return (
    `This model's maximum context length is ${window} tokens. However, you requested ${output} ` +
    `output tokens and your prompt contains ${prompt} input tokens.`
  )
}
