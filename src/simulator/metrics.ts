import type { Drafted, Hooks, Job } from './fault.ts'

/** Hooks that are always on, after the faults' own. They serve /metrics under vLLM's names. */
export function createMetricsHooks(
  contextSize: number,
  cacheBlockSize: number,
  waiting = (): number => 0,
): Hooks {
  const series = new Map<string, number>()
  const add = (name: string, amount: number, labels = ''): void => {
    const key = `vllm:${name}{model_name="simulated"${labels}}`
    series.set(key, (series.get(key) ?? 0) + amount)
  }
  const count = (prompt: number, cached: number, output: number): void => {
    add('prompt_tokens_total', prompt)
    add('generation_tokens_total', output)
    add('prefix_cache_queries_total', prompt)
    add('prefix_cache_hits_total', cached)
  }
  const open = new Map<Job, number>()
  count(0, 0, 0)
  add('cache_config_info', 1, `,block_size="${cacheBlockSize}",enable_prefix_caching="True"`)

  function countDrafts({ drafts, acceptedByPosition }: Drafted): void {
    add('spec_decode_num_drafts_total', drafts)
    add('spec_decode_num_draft_tokens_total', drafts * acceptedByPosition.length)
    for (const [position, accepted] of acceptedByPosition.entries()) {
      add('spec_decode_num_accepted_tokens_total', accepted)
      add('spec_decode_num_accepted_tokens_per_pos_total', accepted, `,position="${position}"`)
    }
  }

  function page(): string {
    const held = [...open.values()].reduce((total, tokens) => total + tokens, 0)
    const gauges = [
      ['vllm:num_requests_running', open.size - waiting()],
      ['vllm:num_requests_waiting', waiting()],
      ['vllm:kv_cache_usage_perc', Math.min(1, held / contextSize)],
    ]
    return [...series, ...gauges].map((sample) => `${sample.join(' ')}\n`).join('')
  }

  return {
    route({ method, url }, response) {
      if (method !== 'GET' || url?.split('?')[0] !== '/metrics') return false
      response.writeHead(200, { 'content-type': 'text/plain; version=0.0.4' }).end(page())
      return true
    },
    answer(answer, job) {
      count(answer.promptTokens, answer.cachedTokens, answer.completionTokens)
      if (job.drafted) countDrafts(job.drafted)
      if (!job.response.destroyed) open.set(job, answer.promptTokens + answer.completionTokens)
      job.response.once('close', () => {
        if (job.response.writableEnded || !job.lingersMs) open.delete(job)
        else setTimeout(() => open.delete(job), job.lingersMs).unref()
      })
      return answer
    },
  }
}
