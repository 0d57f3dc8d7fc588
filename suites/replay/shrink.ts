import { InfraError } from '../../src/errors.ts'
import { listAt } from '../../src/json.ts'
import type { Body } from '../../src/record/routes.ts'
import { shrinkRequest } from '../../src/shrink/shrink-request.ts'
import { plural } from '../../src/text/format.ts'
import type { ReplayContext } from './definition.ts'
import { turnsOf } from './identify.ts'
import type { ReplayedReply, Sender } from './sender.ts'

const MAX_REQUESTS = 100
/** The search may send this many times the request's own size, or at least `LEAST_BYTES`. */
const MAX_SIZES = 20
const LEAST_BYTES = 200_000
/** Within a run, no request is begun after this long. A case that is run alone may take its time. */
const RUN_MILLISECONDS = 30_000
/** A request that is smaller than this is its own bug report. */
const SMALL_BYTES = 1000

export const isAlone = ({ settings }: ReplayContext): boolean => settings.cases?.length === 1

/** Names a failure, so that a smaller request which fails in another way is not taken for it. */
export function symptomOf(outcome: ReplayedReply | InfraError): string | undefined {
  if (outcome instanceof InfraError) {
    const isAboutRequest = [400, 422, 500].includes(outcome.status ?? 0) && !outcome.permanent
    return isAboutRequest && outcome.code === 'http-error'
      ? outcome.message.replace(/\d+/g, '')
      : undefined
  }
  const { defect, exchange } = outcome
  // Each try at a reply that is cut off would take the whole budget.
  if (!defect || defect.cause === 'truncated') return undefined
  if (defect.cause !== 'schema-violation') return defect.cause
  const offered = new Set(exchange.request.tools?.map(({ name }) => name))
  const unknown = exchange.reply.calls.find(({ name }) => !offered.has(name))
  return unknown ? `a call of ${unknown.name}` : defect.cause
}

/** Leaves `repro` the smallest request that still shows the symptom, and says how small that is. */
export async function shrinkFailure(
  sender: Sender,
  symptom: string,
  context: ReplayContext,
): Promise<string | undefined> {
  const size = sender.sent?.body.length ?? 0
  if (size < SMALL_BYTES && turnsOf(sender.body).length <= 3) return undefined
  let allowance = Math.max(LEAST_BYTES, MAX_SIZES * size)
  const endsAt =
    performance.now() + (isAlone(context) ? Number.POSITIVE_INFINITY : RUN_MILLISECONDS)
  const isSpent = (): boolean => allowance < 0 || performance.now() > endsAt
  // A tool that the model then calls unasked is our own doing.
  const needsTool = symptom.startsWith('a call of ') && listAt(sender.body, 'tools').length > 0

  async function stillFails(body: Body): Promise<boolean> {
    if (isSpent() || (needsTool && listAt(body, 'tools').length === 0)) return false
    const outcome = await sender.send(body).catch((error: unknown) => {
      if (!(error instanceof InfraError)) throw error
      if (error.status === undefined) allowance = -1
      return error
    })
    allowance -= sender.sent?.body.length ?? 0
    if (!sender.sent || symptomOf(outcome) !== symptom) return false
    const got = outcome instanceof InfraError ? outcome.message : outcome.defect?.message
    context.leaveRepro({ requests: [sender.sent], got })
    return true
  }

  context.note('The replies below are to smaller and smaller parts of the request.')
  if (sender.sent) context.leaveRepro({ requests: [sender.sent] })
  if (!(await stillFails(sender.body))) return undefined
  const { body } = await shrinkRequest({ body: sender.body, stillFails, budget: MAX_REQUESTS })
  const advice = isSpent() && !isAlone(context) ? 'Run the case alone to shrink it further.' : ''
  if (body === sender.body) return advice
  // The transcript's excerpt shows its last reply, which should be one that fails.
  await stillFails(body)
  const [messages, tools] = [turnsOf(body).length, listAt(body, 'tools').length]
  return `It still fails with ${plural(messages, 'message')} and ${plural(tools, 'tool')}, which \`tool-eval repro\` writes. ${advice}`.trimEnd()
}
