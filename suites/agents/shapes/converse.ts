import type { AgentProfile } from '../../../src/agents/profile.ts'
import { isModelCause } from '../../../src/causes.ts'
import { budgetOf } from '../../../src/client/build-body.ts'
import { WIRE_FORMATS, withBudget } from '../../../src/client/formats.ts'
import { foundNoRoute } from '../../../src/client/raw-response.ts'
import type { Reply } from '../../../src/client/types.ts'
import { valueAt } from '../../../src/json.ts'
import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import { formatCount } from '../../../src/text/format.ts'
import type { AgentsSettings } from '../definition.ts'
import { type AgentAttempt, ask, symptomOf } from './ask.ts'
import { explainDefect, explainRefusal } from './explain.ts'
import { withoutPadding } from './pad.ts'
import type { AgentQuestion } from './question.ts'

/** A reply that did what was due. */
export interface DueReply {
  reply: Reply
  events: readonly unknown[]
}

/** Gives its questions in turn. After a slip of the model's it gets no answer, and goes on without. */
export type Script = Generator<AgentQuestion, void, DueReply | undefined>

/** How much of a request is as the agent sends it. Each is tried when the one before overflows. */
const FITS = ['whole', 'smaller budget', 'shorter prompt'] as const
type Fit = (typeof FITS)[number]

/** Few enough that a prompt which seems to fit the window does. */
const BYTES_PER_TOKEN = 3.5
const LEAST_ROOM = 1024

/** Holds one of an agent's conversations, to its end or to the first fault of the server. */
export async function converseAsAgent(
  agent: AgentProfile,
  script: Script,
  context: CaseContext<AgentsSettings>,
): Promise<Verdict> {
  const { baseline } = context
  const always = (key: string): boolean =>
    baseline.kept.length > 0 && baseline.kept.every((kept) => valueAt(kept, key) === true)
  let fit: Fit = 'whole'
  let slip: Verdict | undefined
  let isFirst = true

  async function fitAndAsk(
    whole: AgentQuestion,
  ): Promise<{ question: AgentQuestion; attempt: AgentAttempt }> {
    // A server that cuts a prompt short would never say that it overflows.
    if (roomBeside(whole, context) < LEAST_ROOM) fit = 'shorter prompt'
    const question = fitted(whole, fit, context)
    const attempt = await ask(question, context)
    const next = FITS[FITS.indexOf(fit) + 1]
    if (attempt.error?.code !== 'context-overflow' || !next) return { question, attempt }
    fit = next
    return fitAndAsk(whole)
  }

  for (let step = script.next(); !step.done; isFirst = false) {
    const { question, attempt: first } = await fitAndAsk(step.value)
    const attempt = await lookAgain(question, first, context)
    const failure = { question, attempt, context }
    if (attempt.error) {
      if (isFirst && foundNoRoute(attempt.raw)) return withoutApi(agent, context.settings)
      if (attempt.error.code !== 'context-overflow') return explainRefusal(failure, attempt.error)
      return {
        outcome: 'skipped',
        message: "the server's window is too small for this agent's tools.",
      }
    }
    const { defect, exchange, events } = attempt
    if (defect) {
      const isSlip = isModelCause(defect.cause)
      const isNews = always('passed') || (!isSlip && baseline.kept.length === 0)
      const search = isNews && !baseline.recording && !context.isSettled()
      if (isSlip) slip ??= await explainDefect(failure, defect, search)
      else {
        baseline.keep({ passed: false })
        return explainDefect(failure, defect, search)
      }
    }
    step = script.next(exchange && !defect ? { reply: exchange.reply, events } : undefined)
  }

  baseline.keep({ passed: !slip, whole: fit === 'whole' })
  const shortfall = describeFit(agent, fit)
  if (fit === ('smaller budget' as Fit) && always('whole')) {
    const finding = "the server refuses an agent's output budget as too large for its window"
    return {
      outcome: 'fail',
      cause: 'protocol-violation',
      finding,
      message: `refused: ${shortfall}`,
    }
  }
  if (shortfall) context.uncovered(`${agent.title}, since ${shortfall}`)
  return slip ?? { outcome: 'pass', message: shortfall && `in shape, but ${shortfall}` }
}

/** A model may spoil one reply by itself. The run's counts of every reply judge how often. */
async function lookAgain(
  question: AgentQuestion,
  first: AgentAttempt,
  context: CaseContext,
): Promise<AgentAttempt> {
  const defect = first.error ? undefined : first.defect
  if (!defect || isModelCause(defect.cause) || defect.cause === 'truncated') return first
  const second = await ask(question, context)
  if (symptomOf(second) !== symptomOf(first)) context.warn(`in one of two tries, ${defect.message}`)
  return second
}

function roomBeside({ wire }: AgentQuestion, { server }: CaseContext): number {
  const window = server.facts.contextSize ?? Number.POSITIVE_INFINITY
  return Math.floor(window - JSON.stringify(wire.body).length / BYTES_PER_TOKEN)
}

function fitted(whole: AgentQuestion, fit: Fit, context: CaseContext): AgentQuestion {
  const wire = fit === 'shorter prompt' ? withoutPadding(whole.wire) : whole.wire
  const question = { ...whole, wire }
  const room = Math.min(
    context.server.maxTokens,
    Math.max(LEAST_ROOM, roomBeside(question, context)),
  )
  const budget = fit === 'whole' ? context.settings.maxTokens : room
  if (!budget) return question
  return { ...question, wire: { ...wire, body: withBudget(wire.body, whole.agent.api, budget) } }
}

function describeFit({ bytes, fields, api }: AgentProfile, fit: Fit): string | undefined {
  if (fit === 'whole') return undefined
  const budget = budgetOf(fields, WIRE_FORMATS[api])
  return fit === 'smaller budget' && budget
    ? `its own output budget of ${formatCount(budget)} tokens does not fit the window`
    : `its real prompt of ${Math.round((bytes.system + bytes.tools) / 1000)} kB does not fit the window`
}

/** Only an agent that the user named must be served. */
function withoutApi({ api }: AgentProfile, { agents }: AgentsSettings): Verdict {
  const message = `the server has no ${api} API`
  if (!agents) return { outcome: 'skipped', message: `${message}.` }
  return { outcome: 'fail', cause: 'protocol-violation', finding: message, message }
}
