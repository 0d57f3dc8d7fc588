import { findDeviations } from '../../src/client/defects.ts'
import { foundNoRoute, keepResponse, type RawResponse } from '../../src/client/raw-response.ts'
import type { Api, Deviation } from '../../src/client/types.ts'
import { leastBudget } from '../../src/dictation/asker.ts'
import { InfraError } from '../../src/errors.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { checkServes } from '../../src/run/check-serves.ts'
import { type ProbeResult, type ProbeSend, type ProtocolProbe, violation } from './probe.ts'

/** One request and its response, byte for byte. */
export interface RawExchange extends RawResponse {
  url: URL
  body: string
}

export interface Mode {
  api: Api
  stream: boolean
}

/** One run of a probe, on one API, streamed or not. */
export interface ProbeAttempt extends Mode {
  verdict: Verdict
  exchanges: RawExchange[]
  /** Its first request found no such route. */
  absent: boolean
}

/** Room for a model that explains itself. */
const LEAST_ANSWER_TOKENS = 384

export async function attempt(
  probe: ProtocolProbe,
  mode: Mode,
  { send, server, settings, signal }: Pick<CaseContext, 'send' | 'server' | 'settings' | 'signal'>,
): Promise<ProbeAttempt> {
  const exchanges: RawExchange[] = []
  const deviations: Deviation[] = []
  const restraint = {
    thinking: probe.thinking === 'own' ? undefined : (probe.thinking ?? 'off'),
    answerTokens: Math.max(LEAST_ANSWER_TOKENS, 4 * probe.replyTokens),
  } as const

  const recorded: ProbeSend = async (request, options) => {
    let raw: RawExchange | undefined
    const exchange = await send(
      {
        ...mode,
        ...restraint,
        ...request,
        ...(options?.countOnly && { maxTokens: leastBudget(mode.api) }),
      },
      {
        ...options,
        // As other clients do, or a proxy that loses the one name would go unseen.
        plainEcho: true,
        onRequest(sent) {
          raw = { ...sent, response: '' }
          exchanges.push(raw)
        },
        onRaw(text, status) {
          if (raw) keepResponse(raw, text, status)
          options?.onRaw?.(text, status)
        },
      },
    ).catch(async (error: unknown) => {
      if (isInvalid(error)) await checkServes({ server, signal })
      throw error
    })
    if (options?.countOnly) return exchange
    deviations.push(...findDeviations(exchange))
    deviations.push(...findWrongFraming(exchange.request.stream, raw?.response ?? ''))
    return exchange
  }

  const verdict = await probe
    .run(recorded, { server, settings, stream: mode.stream })
    .then((finding) => verdictOf(finding, deviations[0]), verdictOfRefusal)
  const absent = verdict.outcome !== 'pass' && exchanges.slice(0, 1).some(foundNoRoute)
  return { ...mode, verdict, exchanges, absent }
}

/** Our client reads either form whatever it asked for, and most others do not. */
function findWrongFraming(stream: boolean, response: string): Deviation[] {
  if (stream !== /^\s*\{/.test(response)) return []
  const message = stream
    ? 'a request for a stream was answered with one JSON body'
    : 'a request for a whole reply was not answered with one JSON body'
  return [{ kind: 'framing', message }]
}

function verdictOf(finding: ProbeResult, deviation: Deviation | undefined): Verdict {
  if (finding && 'cause' in finding) return { outcome: 'fail', ...finding }
  if (finding) return { outcome: 'skipped', message: finding.skipped, byChance: finding.byChance }
  return deviation
    ? { outcome: 'fail', ...violation(deviation.message, `deviation ${deviation.kind}`) }
    : { outcome: 'pass' }
}

function isInvalid(error: unknown): boolean {
  if (!(error instanceof InfraError)) return false
  return error.code === 'http-error' && !error.permanent && [400, 422].includes(error.status ?? 0)
}

/** Every probe is a valid request, so to call one invalid is an answer and not an outage. */
function verdictOfRefusal(error: unknown): Verdict {
  if (!(error instanceof InfraError)) throw error
  const { code, message, fault } = error
  return isInvalid(error)
    ? { outcome: 'fail', ...violation(message, fault) }
    : { outcome: 'error', cause: code, message, fault }
}
