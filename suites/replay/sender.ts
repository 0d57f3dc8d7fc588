import type { Defect } from '../../src/causes.ts'
import { budgetOf } from '../../src/client/build-body.ts'
import { WIRE_FORMATS, withBudget } from '../../src/client/formats.ts'
import { requestOfBody } from '../../src/client/request-of-body.ts'
import type { Exchange, Message } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { textAt, valueAt } from '../../src/json.ts'
import { findOwnDefect, OTHER_CALL } from '../../src/record/find-defect.ts'
import type { LoggedRequest } from '../../src/record/log-format.ts'
import type { Body } from '../../src/record/routes.ts'
import type { SentRequest } from '../../src/run/request-log.ts'
import { formatCount, plural, shorten } from '../../src/text/format.ts'
import { withCacheMark } from './cache-mark.ts'
import type { ReplayContext } from './definition.ts'
import { turnsOf } from './identify.ts'
import { prepareBody } from './prepare-body.ts'

export interface ReplayedReply {
  exchange: Exchange
  defect?: Defect
  /** It calls a tool that is no function, which `exchange` does not show. */
  callsOther: boolean
}

/** Sends one logged request, or a part of it, as often as its case needs. */
export interface Sender {
  body: Body
  /** The latest request as it went out. */
  sent?: SentRequest
  send(body?: Body): Promise<ReplayedReply>
}

const LEAST_BUDGET = 256

export const overflows = (error: unknown): error is InfraError =>
  error instanceof InfraError && error.code === 'context-overflow'

export function createSender(request: LoggedRequest, context: ReplayContext): Sender {
  const { api } = request
  const messages = summarise(request.body)
  async function post(body: Body): Promise<ReplayedReply> {
    let raw = ''
    const exchange = await context.send(
      { ...requestOfBody(api, withCacheMark(body, api, context), ''), messages },
      {
        onRaw(text) {
          raw += text
        },
        onRequest(sent) {
          sender.sent = sent
        },
      },
    )
    const defect = findOwnDefect({ ...exchange, raw }, context.warn)
    return { exchange, defect, callsOther: OTHER_CALL.test(raw) }
  }

  const sender: Sender = {
    body: prepareBody(request, context),
    async send(smaller) {
      if (smaller) return post(smaller)
      try {
        return await post(sender.body)
      } catch (error) {
        // Agents ask for the largest budget of the model that they were written for.
        const asked = budgetOf(sender.body, WIRE_FORMATS[api]) ?? 0
        const budget = Math.max(LEAST_BUDGET, context.server.maxTokens)
        if (!overflows(error) || asked <= budget) throw error
        context.warn(
          `the log's output budget did not fit the window, and was lowered to ${formatCount(budget)}. Set another with --max-tokens`,
        )
        sender.body = withBudget(sender.body, api, budget)
        return post(sender.body)
      }
    },
  }
  return sender
}

/** The transcript gets the last message, since an agent repeats all the others in each request. */
function summarise(body: Body): Message[] {
  const turns = turnsOf(body)
  const last = turns.at(-1)
  const said = valueAt(last, 'content') ?? valueAt(last, 'output') ?? last
  const textOf = (part: unknown): string =>
    textAt(part) ?? textAt(part, 'text') ?? textAt(part, 'content') ?? `[${textAt(part, 'type')}]`
  const content = shorten([said].flat().map(textOf).join('\n'), 2000)
  const isResult =
    textAt(last, 'role') === 'tool' ||
    /_(result|output)$/.test(textAt(said, 0, 'type') ?? textAt(last, 'type') ?? '')
  const latest: Message = isResult
    ? { role: 'tool', callId: '', content }
    : { role: 'user', content }
  if (turns.length === 1) return [latest]
  return [{ role: 'system', content: `(${plural(turns.length - 1, 'earlier message')})` }, latest]
}
