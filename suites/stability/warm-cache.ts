import { type CacheMode, freshNonce } from '../../src/client/cache-mode.ts'
import { perRun } from '../../src/memoize.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { cacheBlockOf } from '../../src/server/cache-block.ts'
import type { Server } from '../../src/server/connect.ts'
import { readMetrics } from '../../src/server/metrics.ts'
import { formatCount, plural } from '../../src/text/format.ts'
import {
  canShowLoss,
  countPassed,
  findDamageByCache,
  findDamageByTraffic,
  tally,
} from './compare-cache.ts'
import { buildLongPrefix, type LongPrefix, type ProbeReply } from './long-prefix.ts'
import type { CodeProbe } from './probe.ts'
import { checkBeforeTraffic, type Labelled, track } from './watch.ts'

export const WARM_CACHE: Labelled = {
  scenario: 'warm-cache',
  title: 'probes and tool traffic on one long cached prefix',
}

/** A request counts as warm when this share of the prefix came from the cache. */
const WARM_SHARE = 0.5
const MISSES_BEFORE_DOUBT = 3
/** A cache that others empty on six requests in ten misses all of these once in 450 times. */
const SHORT_TRIES = 12

const cannotTell = (reason: string): Extract<Verdict, { outcome: 'skipped' }> => ({
  outcome: 'skipped',
  message: `could not tell whether a warm cache is safe: ${reason}`,
})

function failsTooMany(warm: readonly ProbeReply[]): Verdict {
  const example = warm.find(({ defect }) => defect)?.defect?.message
  return cannotTell(
    `the model fails too many probes, cold as well as warm.\n${tally(warm)} passed. One of the others: ${example}`,
  )
}

const latest = perRun((_: Server) => ({ foundDamage: false }))

export const hasBrokenCache = ({ server }: CaseContext): boolean => latest(server).foundDamage

export async function runWarmCache(context: CaseContext): Promise<Verdict> {
  if (context.settings.cache === 'cold') return cannotTell('--cache cold defeats the cache.')
  const unfit = await checkBeforeTraffic(context, WARM_CACHE.scenario)
  if (unfit) return unfit
  const prefix = await buildLongPrefix({ ...context, send: track(context, WARM_CACHE) })
  context.metrics.prefixTokens = prefix.tokens
  // A scope of its own makes the first probe cold, with no flush of anyone else's cache.
  const cache = context.cache === 'shared' ? { scope: freshNonce() } : context.cache
  const verdict = await (cache === 'cold' ? runCold(prefix) : runWarm(prefix, cache, context))
  latest(context.server).foundDamage = verdict.outcome === 'fail'
  const [flood] = prefix.floods
  if (!flood || verdict.outcome === 'fail') return verdict
  const message = `${plural(prefix.floods.length, 'request')} of ${formatCount(prefix.tokens)} tokens got nonsense: ${flood.message}`
  return { outcome: 'fail', cause: flood.cause, message }
}

/** Isolation's control: whether the probes can pass at all without the cache. */
async function runCold({ probes, ask }: LongPrefix): Promise<Verdict> {
  let verdict: Verdict = { outcome: 'pass' }
  for (const probe of probes) {
    const { defect } = await ask(probe, 'cold')
    if (!defect) return { outcome: 'pass' }
    verdict = { outcome: 'fail', ...defect }
  }
  return verdict
}

async function runWarm(
  prefix: LongPrefix,
  cache: CacheMode,
  context: CaseContext,
): Promise<Verdict> {
  const { probes, tokens } = prefix
  const isHit = ({ usage }: ProbeReply): boolean => (usage.cachedTokens ?? 0) >= tokens * WARM_SHARE
  const askAll = async (some: readonly CodeProbe[]): Promise<ProbeReply[]> => {
    const seen: ProbeReply[] = []
    for (const probe of some) seen.push(await prefix.ask(probe, cache))
    return seen
  }

  const firstCold = await prefix.ask(probes[0] as CodeProbe, cache)
  const before = await askAll(probes.slice(0, MISSES_BEFORE_DOUBT))
  const isMissed = before.every((one) => one.usage.cachedTokens !== null && !isHit(one))
  if (isMissed && !(await hitsShortPrompt(context))) {
    return cannotTell('the server reports that it did not reuse the prefix. Is prefix caching on?')
  }
  before.push(...(await askAll(probes.slice(MISSES_BEFORE_DOUBT))))
  // More replies that are wrong whatever the cache does would cost much, and tell nothing.
  if (firstCold.defect && countPassed(before) === 0) return failsTooMany(before)
  before.push(...(await askAll(probes)))
  await prefix.sendTraffic(cache)
  const counted = before.every(({ usage }) => usage.cachedTokens === null)
  const hitsAtStart = counted ? await readCacheHits(context) : null
  const after = await askAll([...probes, ...probes])
  const hitsAtEnd = hitsAtStart === null ? null : await readCacheHits(context)
  const hits = counted
    ? ((hitsAtEnd ?? 0) - (hitsAtStart ?? 0)) / tokens
    : after.filter(isHit).length
  const proven = hits >= after.length / 4
  Object.assign(context.metrics, {
    passedBefore: countPassed(before),
    passedAfter: countPassed(after),
  })

  const damage =
    (await findDamageByTraffic(prefix, before, after)) ??
    (await findDamageByCache(prefix, firstCold, before))
  if (damage) {
    if (!proven) context.warn('the server gave no proof that the warm probes hit its cache')
    return { outcome: 'fail', ...damage }
  }
  const figures = `${tally(before)} warm probes passed before the traffic and ${tally(after)} after it`
  if (!canShowLoss(before)) return failsTooMany(before)
  // The cache works, so it is other users' prompts that pushed ours out.
  if (!proven && (!counted || hits > 0)) {
    const reason = `${figures}, but most missed the cache. Other requests may have evicted the prefix.`
    return { ...cannotTell(reason), byChance: true }
  }
  if (!proven) {
    return cannotTell(
      `${figures}, but nothing proves a cache hit. Have the server report cached tokens ` +
        '(vLLM: --enable-prompt-tokens-details, SGLang: --enable-cache-report), or give --metrics-url.',
    )
  }
  if (countPassed(after) < countPassed(before)) {
    context.warn(`${figures}, which chance can explain. Another --seed would tell more.`)
  }
  return { outcome: 'pass', message: figures }
}

/** Tells a cache that is off from one that others keep evicting, on a prompt that costs little. */
async function hitsShortPrompt({ server, signal }: CaseContext): Promise<boolean> {
  const block = (await cacheBlockOf(server, signal)) ?? 0
  const messages = [{ role: 'user' as const, content: 'the '.repeat(block + 100) }]
  const options = { signal, cache: { scope: freshNonce() } }
  for (let sent = 0; sent <= SHORT_TRIES; sent++) {
    const { reply } = await server.client.send({ messages, maxTokens: 1 }, options)
    if (reply.usage.cachedTokens) return true
  }
  return false
}

/** The server's running count of cached prompt tokens, or `null` when it shows none. */
async function readCacheHits({ server, signal }: CaseContext): Promise<number | null> {
  return (await readMetrics(server, signal))?.counters.cacheHits ?? null
}
