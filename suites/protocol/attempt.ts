import { findDeviations } from '../../src/client/defects.ts'
import { isHtml } from '../../src/client/server-errors.ts'
import type { Api, Deviation } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { type Finding, type Probe, type Send, violation } from './probe.ts'
import { keepResponse, type RawResponse } from './raw-response.ts'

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
export interface Attempt extends Mode {
  verdict: Verdict
  exchanges: RawExchange[]
  /** Its first request found no such route. */
  absent: boolean
}

export async function attempt(
  probe: Probe,
  mode: Mode,
  { send, server, settings }: Pick<CaseContext, 'send' | 'server' | 'settings'>,
): Promise<Attempt> {
  const exchanges: RawExchange[] = []
  const deviations: Deviation[] = []

  const recorded: Send = async (request, options) => {
    let raw: RawExchange | undefined
    const exchange = await send(
      { ...mode, ...request },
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
    )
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

const NO_ROUTE = /\b(unexpected|unknown|unsupported|no such) (endpoint|route|path|url)\b/i

/** LM Studio says so with status 200, and a web interface serves its page at any path. */
function foundNoRoute({ status = 0, response }: RawResponse): boolean {
  if ([404, 405, 501].includes(status)) return true
  return status < 500 && (NO_ROUTE.test(response) || (status === 200 && isHtml(response)))
}

function verdictOf(finding: Finding, deviation: Deviation | undefined): Verdict {
  if (finding && 'cause' in finding) return { outcome: 'fail', ...finding }
  if (finding) return { outcome: 'skipped', message: finding.skipped }
  return deviation ? { outcome: 'fail', ...violation(deviation.message) } : { outcome: 'pass' }
}

/** Every probe is a valid request, so to call one invalid is an answer and not an outage. */
function verdictOfRefusal(error: unknown): Verdict {
  if (!(error instanceof InfraError)) throw error
  const { code, status, permanent, message } = error
  const invalid = code === 'http-error' && !permanent && (status === 400 || status === 422)
  if (invalid) return { outcome: 'fail', ...violation(message) }
  return { outcome: 'error', cause: code, message }
}
