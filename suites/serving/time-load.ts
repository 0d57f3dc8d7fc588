import { messageOf } from '../../src/errors.ts'
import { acceptanceFromCounters, acceptanceFromReplies } from '../../src/load/acceptance.ts'
import { applyLoad } from '../../src/load/apply-load.ts'
import { servingMetrics } from '../../src/load/serving-metrics.ts'
import { createRandom } from '../../src/random.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { verdictOfError } from '../../src/run/run-case.ts'
import { type Counters, countedBetween, fetchMetrics } from '../../src/server/metrics.ts'
import { attempt, isFatal, sortAttempts } from './attempt.ts'
import { cautionsFor } from './cautions.ts'
import type { ServingSettings } from './definition.ts'
import { judgeLimits } from './limits.ts'
import { formatShape, type Shape } from './shape.ts'
import type { Workload } from './workload.ts'

/** Times one load. Priming and the two readings of the counters happen off the clock. */
export async function timeLoad(
  shape: Shape,
  workload: Workload,
  context: CaseContext<ServingSettings>,
): Promise<Verdict> {
  const { server, settings, signal } = context
  const { primer } = workload
  if (primer) await server.client.send(primer.request, { cache: 'shared', signal })

  const before = await readCounters(context)
  const { results, ...load } = await applyLoad({
    count: workload.count,
    concurrency: shape.concurrency ?? workload.count,
    rate: shape.rate,
    random: createRandom(settings.seed, 'arrivals', formatShape(shape)),
    signal,
    send: (index) => attempt(workload.requestAt(index), context),
    isFatal,
  })
  const after = before && (await readCounters(context))
  const counted = before && after && countedBetween(before, after)

  const { successes, defects, errors } = sortAttempts(results, workload.promptTokens)
  const failed = defects.length + errors.length
  const requests = successes.map(({ timing, reply: { usage } }) => ({
    timing,
    usage,
    prefilledTokens:
      usage.promptTokens && usage.promptTokens - (usage.cachedTokens ?? primer?.tokens ?? 0),
  }))
  const acceptance =
    (counted && acceptanceFromCounters(counted)) ??
    acceptanceFromReplies(successes.map(({ reply }) => reply))
  Object.assign(context.metrics, servingMetrics({ ...load, requests, failed, acceptance }))
  const cacheAllowed = settings.perfCache
  const ownWaits = results.flatMap((tried) => ('error' in tried ? [] : tried.ownWaitMs))
  cautionsFor({ ...load, ownWaits, successes, failed, counted, cacheAllowed }).forEach(context.warn)

  const share = (count: number): string => `in ${count} of ${results.length} timed requests`
  if (errors.length > 0) {
    const verdict = verdictOfError(errors[0])
    return { ...verdict, message: `${share(errors.length)}, ${verdict.message}` }
  }
  const [defect] = defects
  if (!defect) return judgeLimits(context.metrics, settings)
  const message = `${share(defects.length)}, ${defect.message}`
  return { outcome: 'fail', cause: defect.cause, message }
}

async function readCounters(context: CaseContext<ServingSettings>): Promise<Counters | undefined> {
  const { server, settings, signal } = context
  try {
    return (
      await fetchMetrics(server.connection, { ...settings, model: server.facts.model }, signal)
    ).counters
  } catch (error) {
    // Many servers have no such page. One that the user named should be there.
    if (settings.metricsUrl) context.warn(`acceptance is unknown: ${messageOf(error)}`)
    return undefined
  }
}
