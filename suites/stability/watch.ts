import { InfraError } from '../../src/errors.ts'
import { perRun } from '../../src/memoize.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import type { Server } from '../../src/server/connect.ts'
import { formatDuration, plural } from '../../src/text/format.ts'
import { type Canary, type CanarySend, calibrateCanary } from './canary.ts'
import { issueCodes } from './cross-talk.ts'

/** A piece of traffic that `--cases` can send again. */
export interface Labelled {
  scenario: string
  title: string
}

type BadVerdict = Extract<Verdict, { cause: string }>

/**
 * What has been seen of one server. It lets a case say when things went wrong. Whether they are
 * wrong is asked of the server each time, so a case passes again once the server is restarted.
 */
interface History {
  canary?: Canary
  startedAt: number
  requests: number
  lastGood?: { requests: number; at: number }
  sinceGood: Labelled[]
  /** The case that found the server bad, while it stays so. */
  badSince?: string
}

/** More than lie between two canaries. */
const MAX_NAMED = 24

const historyOf = perRun(
  (_: Server): History => ({ startedAt: Date.now(), requests: 0, sinceGood: [] }),
)

export function isKnownBad({ server }: CaseContext): boolean {
  return historyOf(server).badSince !== undefined
}

/** Notes traffic that is about to be sent, and gives the `send` that counts its requests. */
export function track(context: CaseContext, { scenario, title }: Labelled): CaseContext['send'] {
  const history = historyOf(context.server)
  history.sinceGood = [...history.sinceGood, { scenario, title }].slice(-MAX_NAMED)
  return (request, options) => {
    history.requests++
    issueCodes(context.server, scenario, request)
    return context.send(request, options)
  }
}

/** Sends no traffic to a server that is still bad, or whose canary is not yet known. */
export async function checkBeforeTraffic(
  context: CaseContext,
  scenario: string,
): Promise<BadVerdict | undefined> {
  const { canary, badSince } = historyOf(context.server)
  return canary && !badSince ? undefined : checkHealth(context, scenario, 0)
}

/** Sends the canary. `scenario` is the case that asks. */
export async function checkHealth(
  context: CaseContext,
  scenario: string,
  round: number,
): Promise<BadVerdict | undefined> {
  const history = historyOf(context.server)
  const send: CanarySend = (request) => {
    issueCodes(context.server, scenario, request)
    return context.send(request, { trial: 1 })
  }
  try {
    if (!history.canary) {
      history.canary = await calibrateCanary(send, context.settings)
      for (const blindSpot of history.canary.blindSpots) context.warn(blindSpot)
    }
    const health = await history.canary.check(send, round)
    if (health.state === 'bad') {
      const message = `the server went bad: its one-line canary now fails again and again, and ${health.defect.message}`
      return report(history, scenario, { outcome: 'fail', cause: health.defect.cause, message })
    }
    if (health.state === 'unproven') {
      const message = `the server answers no one-line canary rightly, so a soak would show nothing (${health.defect.cause}: ${health.defect.message}).`
      return report(history, scenario, { outcome: 'error', cause: 'no-right-reply', message })
    }
    history.badSince = undefined
    if (health.state === 'flooded') {
      const message = `some replies to a one-line canary are nonsense, as from one bad replica: ${health.defect.message}`
      return { outcome: 'fail', cause: health.defect.cause, message }
    }
    if (health.state === 'slipped') {
      context.warn(`a canary failed (${health.defect.cause}), but passed when it was repeated`)
    }
    history.lastGood = { requests: history.requests, at: Date.now() }
    history.sinceGood = []
    return undefined
  } catch (error) {
    if (!(error instanceof InfraError)) throw error
    const message = `the server does not answer a one-line canary: ${error.message}`
    return report(history, scenario, { outcome: 'error', cause: error.code, message })
  }
}

function report(history: History, scenario: string, finding: BadVerdict): BadVerdict {
  const { badSince, lastGood, sinceGood, startedAt, requests } = history
  if (badSince) {
    const message = `the server's canary still fails, as it has since stability/${badSince}`
    return { ...finding, message }
  }
  history.badSince = scenario
  const lines = [finding.message]
  if (!lastGood) {
    lines.push('It was so before this suite sent any traffic. If a restart cures it, run again.')
  } else {
    const [good, bad] = [lastGood.at, Date.now()].map((at) => formatDuration(at - startedAt))
    lines.push(
      `It last passed ${good} in, after ${plural(lastGood.requests, 'request')} of traffic, and ` +
        `failed ${bad} in (${new Date().toISOString()}), after ${plural(requests, 'request')}.`,
    )
  }
  if (lastGood && sinceGood.length > 0) {
    const ids = sinceGood.map((step) => `stability/${step.scenario}`)
    lines.push(
      "Between the two came these, and any other suite's requests:",
      ...sinceGood.map(({ title }, at) => `  ${ids[at]}  ${title}`),
      'To find the trigger, restart the server and run with:',
      `  --repeat-and-isolate --cases stability/canary-0 ${ids.join(' ')} stability/canary-1`,
      'If those pass, the damage builds up. Run the whole suite with --repeat-and-isolate and a --restart-command.',
    )
  }
  return { ...finding, message: lines.join('\n') }
}
