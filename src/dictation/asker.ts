import { withBudget } from '../client/formats.ts'
import { foundNoRoute, keepResponse, type RawResponse } from '../client/raw-response.ts'
import { requestOfBody } from '../client/request-of-body.ts'
import type { Api, Exchange } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import { createMemo, perRun } from '../memoize.ts'
import type { CaseContext } from '../run/case.ts'
import { checkServes } from '../run/check-serves.ts'
import type { SentRequest } from '../run/request-log.ts'
import { sendAside } from '../run/send-aside.ts'
import type { Server } from '../server/connect.ts'
import type { Body } from '../shrink/paths.ts'
import { type Built, build } from './build.ts'
import { symptomsOf } from './compare.ts'
import { plainSample, type Sample } from './sample.ts'
import { doubt, findAlike, flawIn, type SampleResult, type Symptom } from './symptom.ts'

export interface Answered extends SampleResult {
  built: Built
  /** Missing when the server refused, or broke off. */
  exchange?: Exchange
  raw: RawResponse
}

/** Sends samples for one case. */
export interface Asker extends Pick<CaseContext, 'server' | 'trial' | 'isSettled'> {
  /** The API that the target itself uses, which is the plain one. */
  home: Api
  /** With `own`, it counts as the case's request, and not as a control. */
  send(built: Built, options?: { body?: Body; own?: boolean }): Promise<Answered>
  /** A control, which is to be right or else to show the `expected` symptom. */
  ask(sample: Sample, expected?: Symptom): Promise<Answered>
  /** For a request whose reply does not matter, so it gets the least budget. */
  submit(sample: Sample, padded?: readonly number[]): Promise<Answered>
  /** Learns a thing about the server once in a run. */
  once<Value>(key: string, learn: () => Promise<Value>): Promise<Value>
  /** Throws unless the server answers the plainest request now, as it must to be blamed for another. */
  checkServes(): Promise<void>
}

const ODD_TRIES = 4

const memoOf = perRun((_: Server) => createMemo<unknown>())

/** Gives the HTTP status instead when the server lacks the sample's API. */
export async function createAsker(context: CaseContext, sample: Sample): Promise<Asker | number> {
  const { server, settings, trial, metrics, isSettled } = context
  const asker: Asker = {
    server,
    home: settings.api ?? 'chat',
    trial,
    isSettled,
    async ask(each, expected) {
      // A fault of batching may strike a control, and so mislead every search that shares it. An odd
      // reply that had company stands only once it has come twice.
      const odd = new Set<string>()
      for (;;) {
        const answered = await asker.send(build(each))
        const flaw = expected && findAlike(answered, expected) ? undefined : flawIn(answered)
        if (!flaw || !answered.exchange?.timing.company) return answered
        if (odd.has(flaw.detail) || odd.add(flaw.detail).size === ODD_TRIES) return answered
      }
    },
    submit(each, padded) {
      const { maxTokens } = server.client.complete({
        messages: [],
        maxTokens: leastBudget(each.api),
      })
      const built = build(each, padded)
      return asker.send({ ...built, body: withBudget(built.body, each.api, maxTokens) })
    },
    once: (key, learn) => memoOf(server)(key, learn) as ReturnType<typeof learn>,
    checkServes: () => checkServes(context),
    async send(built, { body = built.body, own } = {}) {
      const request = {
        ...requestOfBody(built.sample.api, body, ''),
        body: undefined,
        messages: built.messages,
        thinking: built.thinking,
        // No character takes more than a token, and a weak model would ramble for minutes.
        answerTokens: built.replyLength,
      }
      const answered: Answered = { built, symptoms: [], requests: [], raw: { response: '' } }
      const options = {
        // As our own encoding, so that what a strict API was seen to refuse is left out.
        encoded: { ...body, model: server.facts.model },
        onRequest: (sent: SentRequest) => void answered.requests.push(sent),
        onRaw: (text: string, status: number) => keepResponse(answered.raw, text, status),
      }
      if (!own) metrics.controlRequests = Number(metrics.controlRequests ?? 0) + 1
      try {
        // Controls go past the case's own `send`, or their deviations would be booked to it.
        const exchange = await (own ? context.send : sendAside(context))(request, options)
        return { ...answered, exchange, symptoms: symptomsOf(built, exchange) }
      } catch (error) {
        if (!(error instanceof InfraError && (mayBeTriggered(error) || foundNoRoute(answered.raw))))
          throw error
        return { ...answered, symptoms: [symptomOfError(error)] }
      }
    },
  }

  const absent = await asker.once(`api ${sample.api}`, async () => {
    const { exchange, raw } = await asker.submit(plainSample(sample, 'call'))
    if (!exchange && sample.api !== asker.home && foundNoRoute(raw)) return raw.status ?? 404
    if (!exchange) await asker.checkServes()
    return undefined
  })
  return absent ?? asker
}

/** For a request that is sent only to be counted. Responses takes no less than 16. */
export const leastBudget = (api: Api): number => (api === 'responses' ? 16 : 1)

/** A timeout, a missing key or a full queue says nothing about what the request held. */
function mayBeTriggered({ code, status, permanent }: InfraError): boolean {
  return code === 'broken-stream' || (code === 'http-error' && !permanent && status !== 429)
}

function symptomOfError(error: InfraError) {
  const { status, message } = error
  const isRefusal = status !== undefined && status >= 400 && status < 500
  const effect = status ? `the server answers HTTP ${status}` : 'the reply breaks off'
  return { ...doubt(`error ${status}`, isRefusal ? 'server' : 'either', effect, message), error }
}
