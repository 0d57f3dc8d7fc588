import type { Connection } from '../client/connection.ts'
import { explainNetworkError } from '../client/network-errors.ts'
import { readBody } from '../client/read-body.ts'
import { InfraError } from '../errors.ts'
import { listAt, textAt } from '../json.ts'
import { publicUrl } from '../settings/base-url.ts'
import { mean, sum } from '../stats/summary.ts'
import type { Server } from './connect.ts'
import { readSamples } from './prometheus.ts'

const speculation = (name: string): string[] =>
  ['vllm', 'llamacpp'].map((engine) => `${engine}:spec_decode_num_${name}_total`)

/**
 * These only grow, until the server restarts. The first name that a page has counts.
 * A word after a name keeps the samples whose `mode` starts with it.
 */
const COUNTERS = {
  promptTokens: [
    'vllm:prompt_tokens_total',
    'llamacpp:prompt_tokens_total',
    'sglang:prompt_tokens_total',
  ],
  outputTokens: [
    'vllm:generation_tokens_total',
    'llamacpp:tokens_predicted_total',
    'sglang:generation_tokens_total',
  ],
  // SGLang counts the two above when a request ends, and these as it runs.
  livePromptTokens: ['sglang:realtime_tokens_total prefill'],
  liveOutputTokens: ['sglang:realtime_tokens_total decode'],
  drafts: [...speculation('drafts'), 'sglang:spec_verify_calls_total'],
  draftTokens: speculation('draft_tokens'),
  acceptedTokens: speculation('accepted_tokens'),
  cacheQueries: [
    'vllm:prefix_cache_queries_total',
    'vllm:gpu_prefix_cache_queries_total',
    'sglang:prompt_tokens_total',
  ],
  cacheHits: [
    'vllm:prefix_cache_hits_total',
    'vllm:gpu_prefix_cache_hits_total',
    'sglang:cached_tokens_total',
  ],
}
const BY_POSITION = speculation('accepted_tokens_per_pos')

export const QUEUES = {
  running: ['vllm:num_requests_running', 'llamacpp:requests_processing', 'sglang:num_running_reqs'],
  waiting: ['vllm:num_requests_waiting', 'llamacpp:requests_deferred', 'sglang:num_queue_reqs'],
}

/** The engines behind one page each have their own, so these are averaged and not added. */
const RATIOS = {
  kvUse: [
    'vllm:kv_cache_usage_perc',
    'vllm:gpu_cache_usage_perc',
    'llamacpp:kv_cache_usage_ratio',
    'sglang:token_usage',
  ],
  cacheHitRate: ['sglang:cache_hit_rate'],
  acceptanceRate: ['sglang:spec_accept_rate'],
  acceptanceLength: ['sglang:spec_accept_length'],
}

const CACHE_CONFIG = 'vllm:cache_config_info'

const NAMES = new Set(
  [...Object.values({ ...COUNTERS, ...QUEUES, ...RATIOS }), BY_POSITION, CACHE_CONFIG]
    .flat()
    .map((name) => name.replace(/ .*/, '')),
)

type Figures<Table> = Record<keyof Table, number | null>

/** `null` is a figure that the server does not publish, which is not zero. */
export interface Counters extends Figures<typeof COUNTERS> {
  acceptedByPosition: number[] | null
}

export interface ServerMetrics {
  counters: Counters
  gauges: Figures<typeof QUEUES & typeof RATIOS>
  /** The prefix cache, where the page describes it. It is hit in multiples of `block` tokens. */
  cache?: { isOn: boolean; block: number }
}

/** More positions than any drafter has. A page cannot make us allocate a longer list. */
const MAX_POSITIONS = 256

export function parseMetrics(page: string): ServerMetrics {
  const samples = readSamples(page, NAMES)
  const samplesOf = (names: string[]) =>
    names
      .map((entry) => entry.split(' '))
      .map(([name = '', mode = '']) =>
        samples.get(name)?.filter(({ labels }) => (labels.mode ?? '').startsWith(mode)),
      )
      .find(Boolean)
  const figures = <Table extends Record<string, string[]>>(
    table: Table,
    combine: (values: number[]) => number | null,
  ) =>
    mapFigures(table, (key) => {
      const found = samplesOf(table[key] ?? [])
      return found ? combine(found.map(({ value }) => value)) : null
    })

  const accepted: number[] = []
  for (const { labels, value } of samplesOf(BY_POSITION) ?? []) {
    const at = Number(labels.position)
    if (at >= 0 && at < MAX_POSITIONS) accepted[at] = (accepted[at] ?? 0) + value
  }
  const acceptedByPosition = accepted.length > 0 ? Array.from(accepted, (n) => n ?? 0) : null
  return {
    counters: { ...figures(COUNTERS, sum), acceptedByPosition },
    gauges: { ...figures(QUEUES, sum), ...figures(RATIOS, mean) },
    cache: readCacheConfig(samples.get(CACHE_CONFIG)?.[0]?.labels),
  }
}

/** The labels are Python's text, so one that is not set says `None`. */
function readCacheConfig(labels: Record<string, string> = {}): ServerMetrics['cache'] {
  const block = [labels.cache_hit_alignment_tokens, labels.block_size]
    .map(Number)
    .find((tokens) => Number.isInteger(tokens) && tokens > 0)
  return block ? { isOn: labels.enable_prefix_caching !== 'False', block } : undefined
}

function mapFigures<Table extends object>(
  table: Table,
  figureOf: (key: keyof Table) => number | null,
): Figures<Table> {
  const keys = Object.keys(table) as (keyof Table)[]
  return Object.fromEntries(keys.map((key) => [key, figureOf(key)])) as Figures<Table>
}

/** What was counted between two readings. `undefined` when the server restarted in between. */
export function countedBetween(before: Counters, after: Counters): Counters | undefined {
  const grown = mapFigures(COUNTERS, (key) => {
    const [from, to] = [before[key], after[key]]
    // A labelled counter appears only with its first count.
    return to === null ? null : to - (from ?? 0)
  })
  if (Object.values(grown).some((growth) => growth !== null && growth < 0)) return undefined
  const acceptedByPosition =
    after.acceptedByPosition?.map((to, at) => to - (before.acceptedByPosition?.[at] ?? 0)) ?? null
  return { ...grown, acceptedByPosition }
}

const PAGE_TIMEOUT_MS = 10_000

/** Reads the server's Prometheus page. It throws an `InfraError` when there is none. */
export async function fetchMetrics(
  connection: Connection,
  { metricsUrl, model }: { metricsUrl?: string; model?: string },
  signal: AbortSignal,
): Promise<ServerMetrics> {
  const url = metricsUrl ? new URL(metricsUrl) : connection.root('/metrics')
  try {
    return await fetchPage(connection, url, signal)
  } catch (error) {
    // llama.cpp's router has a page for each model. Reading one must not load it.
    const name =
      error instanceof InfraError &&
      error.status === 400 &&
      (model ?? (await loadedModel(connection)))
    if (!name || url.searchParams.has('model')) throw error
    url.searchParams.set('model', name)
    url.searchParams.set('autoload', 'false')
    return fetchPage(connection, url, signal)
  }
}

/** The same of a server that is under test. `undefined` when it has no such page. */
export function readMetrics(
  { connection, metricsUrl, facts }: Server,
  signal: AbortSignal,
): Promise<ServerMetrics | undefined> {
  return fetchMetrics(connection, { metricsUrl, model: facts.model }, signal).catch(() => undefined)
}

async function loadedModel(connection: Connection): Promise<string | null> {
  const listing = await connection.fetchJson(connection.api('/models')).catch(() => undefined)
  const loaded = listAt(listing?.json, 'data').filter(
    (entry) => (textAt(entry, 'status', 'value') ?? 'loaded') === 'loaded',
  )
  return loaded.length === 1 ? textAt(loaded[0], 'id') : null
}

async function fetchPage(
  connection: Connection,
  url: URL,
  signal: AbortSignal,
): Promise<ServerMetrics> {
  const shown = publicUrl(url.href)
  try {
    const limited = AbortSignal.any([signal, AbortSignal.timeout(PAGE_TIMEOUT_MS)])
    const { statusCode: status, body } = await connection.send(url, { signal: limited })
    const page = await readBody(body)
    if (status === 200) return parseMetrics(page)
    throw new InfraError('http-error', `${shown} answered HTTP ${status}. ${adviceFor(status)}`, {
      status,
    })
  } catch (error) {
    throw explainNetworkError(error, shown)
  }
}

function adviceFor(status: number): string {
  if (status === 401 || status === 403) return 'Give the key with --api-key.'
  if (status === 400) return "For llama.cpp's router, name a loaded model with --model."
  if (status === 502 || status === 503) return 'The server may still be loading.'
  return 'Start llama-server with --metrics or SGLang with --enable-metrics, or give --metrics-url.'
}
