import type { ChatRequest, Message } from '../../src/client/types.ts'
import { groupBy } from '../../src/group-by.ts'
import { createMemo, perRun } from '../../src/memoize.ts'
import { createSizer, type Fill, headOf, type Sizer } from '../../src/pressure/fill.ts'
import type { Filler } from '../../src/pressure/filler.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import type { Scenario } from '../../src/scenario/define-scenario.ts'
import { instantiate } from '../../src/scenario/instantiate.ts'
import { playing, traceOf } from '../../src/scenario/rehearse.ts'
import type { Server } from '../../src/server/connect.ts'
import { sum } from '../../src/stats/summary.ts'
import { formatCount } from '../../src/text/format.ts'
import { runInstance } from '../tool-calls/run-scenario.ts'
import type { ListedTask } from './catalogue.ts'
import type { CodingSettings } from './definition.ts'
import { createHistory, leastExchanges } from './history.ts'
import { type CodingSession, sessionOf } from './session.ts'
import { toScenario } from './to-scenario.ts'

/** Code and logs are dense, and some tokenizers spend a token on each digit. */
const CHARACTERS_PER_TOKEN = 2.2
/** Room for a look around and a failed edit, which the reference solution does without. */
const DETOUR_TOKENS = 1024

const histories = perRun((_: Server) => createMemo<{ filler: Filler; sizer: Sizer }>())

const exchangesIn = (messages: Message[]): number =>
  messages.filter(({ role }) => role === 'user').length

/** The earlier work that a case begins with: its level's share, and no less than its task needs. */
export async function openingFor(
  task: ListedTask,
  session: CodingSession,
  level: number | null,
  server: Server,
): Promise<{ messages: Message[]; fill?: Fill }> {
  const { filler, sizer } = await histories(server)(String(session.seed), async () => {
    const history = createHistory(session.seed)
    return { filler: history, sizer: createSizer(server, history) }
  })
  const least = filler.messages(task.depth === undefined ? 0 : leastExchanges(session))
  if (level === null) return { messages: least }

  const { firstRequest } = instantiate(toScenario(task, session), session.seed)
  const fill = await sizer.atLevel(
    task.depth === undefined ? firstRequest : standIn(firstRequest),
    level,
  )
  const messages = fill.messages()
  return messages.length < least.length ? { messages: least } : { messages, fill }
}

/**
 * A question about the earlier work is drawn from that work, so it is not known until that is
 * sized. One stand-in for them all also gives them the very same prefix.
 */
function standIn(request: ChatRequest): ChatRequest {
  const { messages, tools } = headOf(request)
  const content =
    'Create notes/earlier.txt with a line NAME=VALUE for amber-ledger-api, giving the value that you saw when you last worked on it.'
  return { tools, messages: [...messages, { role: 'user', content }] }
}

export async function runTask(
  task: ListedTask,
  level: number | null,
  context: CaseContext<CodingSettings>,
): Promise<Verdict> {
  const { server, settings } = context
  const session = sessionOf(settings)
  const { messages, fill } = await openingFor(task, session, level, server)
  const exchanges = exchangesIn(messages)
  context.metrics.earlierExchanges = exchanges
  const scenario = toScenario(task, session, exchanges)
  const instance = instantiate(scenario, settings.seed, settings.errorRate)
  const { conversation, firstRequest } = instance
  if (!fill) conversation.opening = [...conversation.opening, ...messages]

  const prompt = fill?.expectedTokens ?? tokensIn(JSON.stringify([firstRequest, messages])) * PROSE
  const lack = await findLackOfRoom(scenario, settings.seed, prompt, server)
  return lack ? { outcome: 'skipped', message: lack } : runInstance(instance, fill, context)
}

/** The prompt is mostly prose, which takes fewer tokens. */
const PROSE = 0.7

const tokensIn = (text: string): number => text.length / CHARACTERS_PER_TOKEN

/** Says so if even the reference solution would not fit, since no model is to blame for that. */
async function findLackOfRoom(
  scenario: Scenario,
  seed: number,
  promptTokens: number,
  { facts: { contextSize }, maxTokens }: Server,
): Promise<string | undefined> {
  const instance = instantiate(scenario, seed)
  const { calls } = await traceOf(instance, playing(instance.solution()))
  const work = sum(calls.map((call) => tokensIn(call.rawArguments + call.result)))
  const needed =
    promptTokens + Math.max(work + DETOUR_TOKENS, Math.min(maxTokens, (contextSize ?? 0) / 8))
  const replies = [...groupBy(calls, ({ reply }) => reply).values()]
  const longest = Math.max(
    0,
    ...replies.map((own) => sum(own.map((call) => tokensIn(call.rawArguments)))),
  )
  const about = (tokens: number): string =>
    `about ${formatCount(Math.ceil(tokens / 100) * 100)} tokens`
  if (contextSize !== null && needed > contextSize) {
    return `it needs ${about(needed)}, and the window has ${formatCount(contextSize)}. Use a larger window, less pressure or a lower --coding-difficulty.`
  }
  return longest > maxTokens
    ? `it needs a reply of ${about(longest)}, and the budget is ${formatCount(maxTokens)}. Raise --max-tokens, or lower --coding-difficulty.`
    : undefined
}
