import { freshNonce } from '../../../src/client/cache-mode.ts'
import type { SendOptions } from '../../../src/client/client.ts'
import type { ChatRequest } from '../../../src/client/types.ts'
import { groupBy } from '../../../src/group-by.ts'
import { perRun } from '../../../src/memoize.ts'
import { createRandom } from '../../../src/random.ts'
import type { CaseContext } from '../../../src/run/case.ts'
import type { Server } from '../../../src/server/connect.ts'
import { quote } from '../../../src/text/format.ts'
import { type Attempt, attempt, type Trouble } from './attempt.ts'
import { visibleText } from './questions.ts'
import { draftOf, type RequestTrait, type TraitRequest } from './traits.ts'

/** One request of a session. Those of one wave are sent at once, and the waves in turn. */
export interface SessionRequest {
  id: number
  wave: number
  traits: readonly RequestTrait[]
}

export interface Played extends Attempt {
  step: SessionRequest
}

export function toSteps(
  waves: readonly (readonly (readonly RequestTrait[])[])[],
): SessionRequest[] {
  return waves
    .flatMap((members, wave) => members.map((traits) => ({ wave, traits })))
    .map((step, id) => ({ ...step, id }))
}

export interface Playing {
  /** Another round has other codes and another sampling seed. */
  round: number
  /** A wave goes out whole, whatever the width. */
  burst: boolean
}

/** Every code that a session has asked for. */
const issued = perRun((_: Server) => new Set<string>())

/** Plays the steps on a cache of their own, so that they show the same whatever came before. */
export async function playSession(
  context: CaseContext,
  steps: readonly SessionRequest[],
  { round, burst }: Playing,
): Promise<Played[]> {
  const options: SendOptions = {
    cache: { scope: freshNonce() },
    trial: round + 1,
    burst: burst && context.settings.parallel === 'auto',
  }
  const draw = ({ id, traits }: SessionRequest): TraitRequest =>
    draftOf(context, traits, createRandom(context.settings.seed, 'step', id, round))
  const drafts = new Map(steps.map((step) => [step, draw(step)]))
  const codes = issued(context.server)
  for (const { expected } of drafts.values())
    for (const code of expected.filter(isCode)) codes.add(code)

  async function play(step: SessionRequest, at: number): Promise<Played> {
    const { history, ending, expected, leaves, forbids, ...fields } = drafts.get(
      step,
    ) as TraitRequest
    const request = { ...fields, messages: [...history, ...ending] }
    let raw = ''
    const onRaw = (text: string): void => {
      if (forbids) raw += text
    }
    const came = leaves
      ? await leave(context, request, leaves, options)
      : await attempt(context, request, expected, { ...options, onRaw })
    const broken = forbids?.pattern.test(raw) ? brokenContract(forbids.message) : undefined
    const trouble = findMixUp(came, codes, expected) ?? came.trouble ?? broken
    return { ...came, step, trouble, sent: came.sent && { ...came.sent, beside: at > 0 } }
  }

  const played: Played[] = []
  for (const wave of groupBy(steps, ({ wave }) => wave).values()) {
    const results = await Promise.all(wave.map(play))
    played.push(...results)
    // A server that has gone would only keep each later wave waiting.
    if (results.some(({ trouble }) => /unreachable|timeout/.test(trouble?.cause ?? ''))) break
  }
  return played
}

/** Some servers have always done it, so it counts only against a baseline. */
function brokenContract(message: string): Trouble {
  return { outcome: 'fail', cause: 'protocol-violation', message, isServers: false }
}

const isCode = (text: string): boolean => /^\d{5}$/.test(text)

function findMixUp(
  { exchange, trouble }: Attempt,
  codes: ReadonlySet<string>,
  own: readonly string[],
): Trouble | undefined {
  if (!exchange || !trouble) return undefined
  const said = visibleText(exchange)
  const numbers: string[] = said.match(/\d+/g) ?? []
  const foreign = numbers.find((code) => !own.includes(code) && codes.has(code))
  if (!foreign) return undefined
  return {
    ...{ outcome: 'fail', cause: 'wrong-behaviour', fault: 'cross-talk', isServers: true },
    effect: "One request gets another's answer",
    message: `the server mixed up conversations: ${quote(said, 120)} holds ${foreign}, which only another request held`,
    sign: { is: 'holds', text: foreign },
  }
}

/** Long enough for the server to have taken the request in. */
const PREFILL_MS = 30
/** A stream opens with its first token. A server may hold the rest back, and would then write it all. */
const OUTPUT_MS = 50
const EVENTS_TO_READ = 3

async function leave(
  context: CaseContext,
  request: ChatRequest,
  during: 'prefill' | 'output',
  options: SendOptions,
): Promise<Attempt> {
  const gone = new AbortController()
  const hangUp = (): void => gone.abort()
  const startedAt = performance.now()
  let timer = during === 'prefill' ? setTimeout(hangUp, PREFILL_MS) : undefined
  let events = 0
  const came = await attempt(context, request, [], {
    ...{ ...options, signal: gone.signal, allowLoops: true },
    onRaw(_, status) {
      if (status === 200) timer ??= setTimeout(hangUp, OUTPUT_MS)
    },
    onOutput() {
      if (++events === EVENTS_TO_READ) hangUp()
    },
  })
  clearTimeout(timer)
  const abandonMs = Math.ceil(performance.now() - startedAt)
  return { sent: came.sent && { ...came.sent, abandonMs } }
}
