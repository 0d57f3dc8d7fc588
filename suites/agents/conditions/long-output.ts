import { parseArguments } from '../../../src/client/defects.ts'
import type { ChatRequest, Exchange } from '../../../src/client/types.ts'
import { createRandom } from '../../../src/random.ts'
import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import { formatCount, quote } from '../../../src/text/format.ts'
import { type Attempt, attempt, blame, type Trouble, withSign } from './attempt.ts'
import { type Copy, compareCopy, drawLines } from './long-text.ts'
import { ASK, SAVE_FILE, user, visibleText } from './questions.ts'

export type Form = 'reply' | 'arguments'

export const LONG_TOKENS = 3050
const SAMPLE_LINES = 16
/** A fault that shows sooner has nothing to do with length, and a slip is the model's. */
const EARLY_TOKENS = 200
/** Two texts break at the same place when they do so this near to each other. */
const SAME_PLACE = { share: 0.04, lines: 1 }
/** The shares of lines for a copy that is good, and for one that is ruined. */
const [GOOD, RUINED] = [0.95, 0.7]

interface Try extends Attempt, Copy {
  lines: string[]
}

function requestOf(form: Form, lines: readonly string[]): ChatRequest {
  return form === 'reply'
    ? { messages: [user(ASK.copy(lines))], thinking: 'off' }
    : { messages: [user(ASK.save(lines))], tools: [SAVE_FILE], thinking: 'off' }
}

function textOf(form: Form, exchange: Exchange | undefined): string {
  if (!exchange) return ''
  const [call] = exchange.reply.calls
  const content = form === 'arguments' && call ? parseArguments(call)?.content : undefined
  return typeof content === 'string' ? content : visibleText(exchange)
}

/**
 * Has the model copy a long text. A model that loses its place does so anywhere, and seldom inside
 * a character. A server does so at the same token of every text, and not in a short one.
 */
export async function runLongOutput(context: CaseContext, form: Form): Promise<Verdict> {
  const { server, settings } = context
  const draw = (round: number, count: number): string[] =>
    drawLines(createRandom(settings.seed, 'long', form, round), count)
  const countOf = (lines: number): Promise<number> =>
    server.tokens.count(requestOf('reply', draw(0, lines)))
  const perLine = Math.max(
    8,
    ((await countOf(SAMPLE_LINES + 1)) - (await countOf(1))) / SAMPLE_LINES,
  )
  const window = server.facts.contextSize ?? Number.POSITIVE_INFINITY
  const most = settings.maxTokens ?? Number.POSITIVE_INFINITY
  const tokens = Math.min(LONG_TOKENS, (window - 500) / 2.4, most / 1.25)
  const count = Math.max(1, Math.ceil(tokens / perLine))
  const budget = Math.floor(
    Math.min(most, 1.25 * tokens + 200 + 2000, window - 1.05 * tokens - 400),
  )

  async function copy(lines: string[]): Promise<Try> {
    const came = await attempt(
      context,
      { ...requestOf(form, lines), maxTokens: budget },
      lines.slice(-1),
    )
    const compared = compareCopy(lines, textOf(form, came.exchange))
    const isCall = form === 'reply' || came.exchange?.reply.calls.some(parseArguments)
    // Arguments that are whole but not delivered as a call have failed at their very end.
    const firstLost = compared.firstLost ?? (isCall ? undefined : lines.length - 1)
    return { ...came, ...compared, firstLost, share: isCall ? compared.share : 0, lines }
  }

  let first = await copy(draw(0, count))
  // A stream of minutes may be dropped by chance, and then it has tested nothing.
  if (!first.exchange) first = await copy(first.lines)
  context.metrics.linesCopied = first.share
  const workedBefore = Number(context.baseline.kept[0]) >= GOOD && first.share < RUINED
  const lostAt = (first.firstLost ?? count) * perLine
  const isCutByUs = (first.exchange?.reply.usage.completionTokens ?? 0) >= budget
  const isSuspect =
    workedBefore || first.trouble?.isServers || (lostAt >= EARLY_TOKENS && !isCutByUs)
  if (first.firstLost !== undefined && isSuspect) {
    const { firstLost } = first
    const short = await copy(first.lines.slice(Math.max(0, firstLost - 1), firstLost + 2))
    const isAboutLength = short.firstLost === undefined
    // A single slip is told by its place, so the other texts need not go much further.
    const length = first.share >= GOOD && !first.isBroken ? Math.min(count, firstLost + 8) : count
    const others = isAboutLength
      ? await Promise.all([1, 2].map((round) => copy(draw(round, length))))
      : []
    if (isAboutLength && isServersDoing([first, ...others], workedBefore)) {
      const trouble = troubleOf(first)
      const what = form === 'reply' ? 'a reply' : "a call's arguments"
      const place =
        first.exchange && lostAt > 0
          ? `about ${formatCount(Math.round(lostAt / 50) * 50)} tokens into`
          : 'in'
      const trigger = `${place} ${what} of ${formatCount(tokens)} tokens`
      return blame(context, {
        trouble,
        trigger,
        workedBefore,
        requests: withSign({ ...first, trouble }),
      })
    }
  }

  if (!first.exchange && first.trouble?.isServers) {
    return blame(context, {
      trouble: first.trouble,
      workedBefore: false,
      requests: withSign(first),
    })
  }
  context.baseline.keep(first.share)
  const reached = first.share >= GOOD ? tokens : Math.min(tokens, lostAt)
  if (reached < LONG_TOKENS) {
    const stop = first.exchange ? 'the model loses its place' : 'the server refuses the request'
    const why = reached < tokens ? stop : 'the window or --max-tokens ends them'
    const what = form === 'reply' ? 'replies' : 'arguments'
    const which = reached > 0 ? `${what} past ${formatCount(reached)} tokens` : `long ${what}`
    context.uncovered(`${which}, where ${why}`)
  }
  return { outcome: 'pass' }
}

function isServersDoing(tries: readonly Try[], workedBefore: boolean): boolean {
  const places = tries.flatMap(({ firstLost }) => firstLost ?? [])
  if (places.length < tries.length) return false
  if (tries.every(({ isBroken, trouble }) => isBroken || trouble?.isServers)) return true
  if (workedBefore && tries.every(({ share }) => share < RUINED)) return true
  const [earliest, latest] = [Math.min(...places), Math.max(...places)]
  // A model tires after a round number of lines too, but it stops at the end of one.
  const hasStopped = ({ instead, exchange }: Try): boolean =>
    !/^\d+\. \S/.test(instead) &&
    exchange?.reply.finishReason !== 'length' &&
    !instead.includes('\uFFFD')
  return (
    latest - earliest <= SAME_PLACE.lines + SAME_PLACE.share * latest && !tries.every(hasStopped)
  )
}

function troubleOf({ trouble, lines, firstLost = 0, instead, isBroken }: Try): Trouble {
  const line = lines[firstLost] ?? ''
  if (trouble && trouble.cause !== 'wrong-behaviour' && !isBroken) return trouble
  return {
    ...{ outcome: 'fail', isServers: true },
    cause: isBroken ? 'protocol-violation' : 'wrong-behaviour',
    effect: isBroken ? 'A character breaks' : 'The text goes wrong',
    message: `the line ${quote(line)} came back as ${quote(instead)}. Two other texts broke too, and the same line is right in a short reply.`,
    sign: isBroken ? { is: 'holds', text: '\uFFFD' } : { is: 'lacks', texts: [line] },
  }
}
