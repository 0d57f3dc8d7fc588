// How far the serving suite's TTFT and TPOT lie from what a server really did. The server is a stub
// in another process that notes when each request came and when it wrote each chunk.
// Run it with: npm run build && npx tsx test/bench/serving.ts
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { renderTable } from '../../reporters/terminal/table.ts'
import { mean } from '../../src/stats/summary.ts'
import { runCommand } from './run-command.ts'

const TOKENS = 257
const TOKENS_A_CHUNK = 4
const LOADS = [
  { concurrency: 1, ttft: 250, tpot: 10, within: 2 },
  { concurrency: 256, ttft: 1000, tpot: 25, within: 5 },
  { concurrency: 256, ttft: 250, tpot: 10, within: 5 },
  // Faster than one client can read, which the report must say.
  { concurrency: 256, ttft: 20, tpot: 0.2, within: 5 },
]

async function serve(ttft, tpot) {
  const truth = []
  const event = (body) => `data: ${JSON.stringify(body)}\n\n`
  const chunk = (delta, reason = null) => event({ choices: [{ delta, finish_reason: reason }] })
  const server = createServer(async (request, response) => {
    const cameAt = performance.now()
    const body = await text(request)
    const count = Math.ceil(body.length / 4)
    if (request.url === '/truth') return response.end(JSON.stringify(truth))
    if (request.url === '/tokenize') return response.end(JSON.stringify({ count }))
    if (request.url === '/v1/models') return response.end('{"data":[{"id":"stub"}]}')
    if (!body) return response.writeHead(404).end()

    response.write(chunk({ role: 'assistant' }))
    let firstAt
    for (let written = 0; written < TOKENS; written += TOKENS_A_CHUNK) {
      const early = (firstAt ?? cameAt + ttft) + written * tpot - performance.now()
      if (early > 0) await sleep(early)
      firstAt ??= performance.now()
      response.write(chunk({ content: `word ${written} of many ` }))
    }
    truth.push({ ttft: firstAt - cameAt, tpot: (performance.now() - firstAt) / (TOKENS - 1) })
    const usage = { prompt_tokens: count, completion_tokens: TOKENS }
    response.end(`${chunk({}, 'length')}${event({ choices: [], usage })}data: [DONE]\n\n`)
  })
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }), 'listening')
  process.once('disconnect', () => process.exit())
  process.send(server.address().port)
}

async function measure({ concurrency, ttft, tpot, within }) {
  const server = fork(fileURLToPath(import.meta.url), [String(ttft), String(tpot)])
  const [port] = await once(server, 'message')
  const origin = `http://127.0.0.1:${port}`
  const { cases } = await runCommand([
    ...['--base-url', origin, '--perf-only', '--pp', '1024'],
    ...['--tg', String(TOKENS), '--concurrency', String(concurrency)],
  ])
  const [{ metrics, warnings, outcome }] = cases
  const truth = (await (await fetch(`${origin}/truth`)).json()).slice(-metrics.completed)
  server.disconnect()

  const compared = ['ttft', 'tpot'].map((name) => {
    const [real, ours] = [mean(truth.map((row) => row[name])), metrics[`mean_${name}_ms`]]
    return { real, ours, error: 100 * (ours / real - 1) }
  })
  const warned = warnings.some((warning) => warning.includes('the client was the limit'))
  const accurate = outcome === 'pass' && compared.every(({ error }) => Math.abs(error) <= within)
  if (!accurate && !warned) process.exitCode = 1
  return [
    String(concurrency),
    ...compared.flatMap(({ real, ours, error }) => [
      ...[real.toFixed(2), ours.toFixed(2), `${error.toFixed(1)}%`],
    ]),
    (metrics.request_throughput * (metrics.mean_e2el_ms / 1000)).toFixed(0),
    `${Math.round(metrics.client_utilization * 100)}%`,
    `${accurate ? 'within' : 'OUTSIDE'} ${within}%${warned ? ', warned' : ''}`,
  ]
}

if (process.send) await serve(...process.argv.slice(2).map(Number))
else {
  const rows = [
    [
      'at once',
      'TTFT ms',
      'ours',
      'off',
      'TPOT ms',
      'ours',
      'off',
      'mean in flight',
      'client busy',
      '',
    ],
  ]
  for (const load of LOADS) rows.push(await measure(load))
  console.log(renderTable(rows, 0))
}
