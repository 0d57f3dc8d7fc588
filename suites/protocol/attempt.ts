import { findDeviations } from '../../src/client/defects.ts'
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

/** Every current client reads through these, so they stay warnings. */
const TOLERATED = ['missing-type', 'repeated-metadata', 'index-gap']

export async function attempt(
  probe: Probe,
  mode: Mode,
  { send, server, settings }: Pick<CaseContext, 'send' | 'server' | 'settings'>,
): Promise<Attempt> {
  const exchanges: RawExchange[] = []
  const deviations: Deviation[] = []

  const recorded: Send = async (request, options) => {
    let raw: RawExchange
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
          keepResponse(raw, text, status)
          options?.onRaw?.(text, status)
        },
      },
    )
    deviations.push(...findDeviations(exchange).filter(({ kind }) => !TOLERATED.includes(kind)))
    return exchange
  }

  const verdict = await probe
    .run(recorded, { server, settings, stream: mode.stream })
    .then((finding) => verdictOf(finding, deviations[0]), verdictOfRefusal)
  const absent = [404, 405, 501].includes(exchanges[0]?.status ?? 0)
  return { ...mode, verdict, exchanges, absent }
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
