import type { Defect } from '../causes.ts'
import { isRecord, tryParseJson } from '../json.ts'
import { formatCount, quote, shorten } from '../text/format.ts'
import { findDegeneration } from './degeneration.ts'
import { findBareCall, findCallMarkup, spellsCall } from './leaks.ts'
import type { Deviation, Exchange, RawCall } from './types.ts'

/** The parts of an exchange that defects are read from. */
export interface JudgedExchange {
  request: Pick<Exchange['request'], 'tools' | 'toolChoice' | 'maxTokens' | 'api'>
  reply: Exchange['reply']
}

/** Says what is wrong with a call's arguments by its tool's schema, if anything is. */
export type CheckArguments = (name: string, args: Record<string, unknown>) => string | undefined

/** A call's arguments, parsed once and strictly. No text at all means no arguments. */
export function parseArguments(call: RawCall): Record<string, unknown> | undefined {
  const parsed = call.arguments.trim() === '' ? {} : tryParseJson(call.arguments)
  return isRecord(parsed) ? parsed : undefined
}

/** The gravest defect of a reply. The checks stand in the order in which they rank. */
export function findDefect(evidence: JudgedExchange, check?: CheckArguments): Defect | undefined {
  const { reply } = evidence
  const checks: [Defect['cause'], () => string | undefined][] = [
    ['degenerate-output', () => degenerated(evidence)],
    [
      'tool-parser-error',
      () =>
        reply.parserError && `the server's tool parser failed: ${shorten(reply.parserError, 300)}`,
    ],
    ['wrong-behaviour', () => refused(evidence)],
    ['truncated', () => truncated(evidence)],
    ['leaked-tool-call', () => leaked(evidence)],
    ['malformed-arguments', () => firstOf(reply.calls, malformed)],
    ['schema-violation', () => firstOf(reply.calls, (call) => offSchema(call, evidence, check))],
    ['empty-answer', () => empty(evidence)],
  ]
  for (const [cause, find] of checks) {
    const message = find()
    if (!message) continue
    const isGarbled = cause === 'malformed-arguments' && reply.calls.every(parseArguments)
    return isGarbled ? { cause, message, fault: 'broken-character' } : { cause, message }
  }
  return undefined
}

/** The kinds of deviation that a baseline without `deviationsVersion` had no way to record. */
export const NEWER_DEVIATIONS = [
  ...['after-finish', 'blank-arguments', 'block-index', 'changing-id', 'choice-index'],
  ...[
    'final-mismatch',
    'missing-input',
    'reasoning-in-content',
    'reasoning-mismatch',
    'stray-event',
  ],
  ...['unannounced-call', 'unclosed-block', 'unnamed-event', 'wrong-type'],
]

/** The reply's deviations, with those that show only beside the request. */
export function findDeviations(evidence: JudgedExchange): Deviation[] {
  const message = wrongFinishReason(evidence)
  return [...evidence.reply.deviations, ...(message ? [{ kind: 'finish-reason', message }] : [])]
}

function wrongFinishReason(evidence: JudgedExchange): string | undefined {
  const { request, reply } = evidence
  const { finishReason, calls } = reply
  if (finishReason === null) {
    return reply.parserError || reply.degeneration ? undefined : 'the reply has no finish reason'
  }
  // The one token of such a budget may be the one that ends a reply.
  if (finishReason !== 'length' && request.maxTokens > 1 && ranOutOfBudget(evidence)) {
    const label =
      request.api === 'responses'
        ? 'status is "completed"'
        : `finish reason is ${quote(finishReason)}`
    return `the reply used its whole output budget, yet its ${label}`
  }
  if (finishReason === 'tool_calls' && calls.length === 0) {
    return 'the finish reason is "tool_calls", but no call came'
  }
  // OpenAI ends a named choice with "stop", and vLLM follows it on purpose.
  const named = typeof request.toolChoice === 'object'
  return finishReason === 'stop' && calls.length > 0 && !named
    ? 'a tool call came with the finish reason "stop"'
    : undefined
}

function firstOf(
  calls: RawCall[],
  find: (call: RawCall) => string | undefined,
): string | undefined {
  return calls.map(find).find(Boolean)
}

function degenerated({ reply }: JudgedExchange): string | undefined {
  const loop =
    reply.degeneration ??
    findDegeneration(reply) ??
    (reply.finishReason === 'repetition' ? 'the server stopped it for repeating itself' : undefined)
  return loop && `the output degenerated: ${loop}`
}

/**
 * Some vLLM releases report a call that was cut short as `tool_calls`, and llama.cpp calls every
 * response `completed`, so the count decides as well.
 */
function ranOutOfBudget({ request, reply }: JudgedExchange): boolean {
  if (reply.finishReason === 'length') return true
  const spent = (reply.usage.completionTokens ?? 0) >= request.maxTokens
  const saysItEnded = reply.finishReason === 'stop' && request.api !== 'responses'
  // Ollama keeps half a call to itself, and says "stop".
  const nothing = reply.calls.length === 0 && reply.content.trim() === ''
  return spent && (!saysItEnded || nothing || reply.calls.some(malformed))
}

function truncated(evidence: JudgedExchange): string | undefined {
  if (!ranOutOfBudget(evidence)) return undefined
  const { request, reply } = evidence
  const thinking = reply.reasoning && !reply.content.trim() && reply.calls.length === 0
  if (!Number.isFinite(request.maxTokens)) {
    return "the reply was cut off. The request named no budget, so the server's window or its own limit ended it."
  }
  const used = reply.usage.completionTokens ?? request.maxTokens
  const advice =
    used < request.maxTokens
      ? `That is under its budget of ${formatCount(request.maxTokens)}, so the server's window or its own limit ended it.`
      : `Raise --max-tokens${thinking ? ', or pass --no-think' : ''}.`
  return `the reply was cut off after ${formatCount(used)} tokens${thinking ? ', still reasoning' : ''}. ${advice}`
}

/** The server is sound here, though the reply is empty or stops inside a call. */
function refused({ reply }: JudgedExchange): string | undefined {
  const isUsable = reply.calls.length > 0 ? !reply.calls.some(malformed) : reply.content.trim()
  if (reply.finishReason !== 'refusal' || isUsable) return undefined
  return 'the model refused to answer: its stop reason is "refusal"'
}

function leaked({ request, reply }: JudgedExchange): string | undefined {
  const names = request.tools?.map((tool) => tool.name) ?? []
  if (names.length === 0) return undefined
  const called = reply.calls.length > 0
  const answered = reply.content.trim() !== ''
  const reasoning = reply.reasoning?.text ?? ''
  const places: [string, string | undefined][] = [
    ['content', findCallMarkup(reply.content)],
    ['content', called ? undefined : findBareCall(reply.content, names)],
    // A model may think about a call and then make it, or name the marks and then answer.
    [
      'reasoning',
      called || (answered && !spellsCall(reasoning, names)) ? undefined : findCallMarkup(reasoning),
    ],
    ['reasoning', called || answered ? undefined : findBareCall(reasoning, names)],
    ["a tool's name", firstOf(reply.calls, (call) => findCallMarkup(call.name))],
  ]
  const [place, leak] = places.find(([, found]) => found) ?? []
  return (
    leak &&
    `${place} holds ${leak}. The server did not parse it: check that its tool parser suits this model.`
  )
}

function malformed(call: RawCall): string | undefined {
  if (!parseArguments(call)) {
    return `the arguments of ${quote(call.name)} are not one JSON object: ${quote(call.arguments)}`
  }
  return call.arguments.includes('\uFFFD')
    ? `the arguments of ${quote(call.name)} hold a broken character (U+FFFD): ${quote(call.arguments)}`
    : undefined
}

function offSchema(
  call: RawCall,
  { request }: JudgedExchange,
  check?: CheckArguments,
): string | undefined {
  if (!request.tools?.some((tool) => tool.name === call.name)) {
    return `${quote(call.name)} is not one of the tools on offer`
  }
  return check?.(call.name, parseArguments(call) ?? {})
}

/** Room for an empty think block and the end mark. */
const SILENT_TOKENS = 8

function empty({ reply }: JudgedExchange): string | undefined {
  if (reply.calls.length > 0 || reply.content.trim() !== '') return undefined
  if (reply.reasoning?.text.trim()) {
    return "the reply has reasoning but no answer and no call. If the answer is in the reasoning, check the server's reasoning parser."
  }
  const written = reply.usage.completionTokens ?? 0
  return written > SILENT_TOKENS
    ? `the reply has no answer and no call, though the model wrote ${formatCount(written)} tokens. The server's parser kept them.`
    : 'the reply has no answer and no call'
}
