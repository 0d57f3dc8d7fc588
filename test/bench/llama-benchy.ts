// The serving suite beside llama-benchy, on one real llama-server. They take turns, so that a drift
// in the machine's speed falls on both. Run it with: npm run build && npx tsx test/bench/llama-benchy.ts
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { renderTable } from '../../reporters/terminal/table.ts'
import { createFiller } from '../../src/pressure/filler.ts'
import { mean, percentile } from '../../src/stats/summary.ts'
import { startLlamaServer } from '../live/llama-server.ts'
import { pythonBin } from '../live/provision.ts'
import { runCommand } from './run-command.ts'

const ROUNDS = Number(process.argv[2] ?? 5)
const SIZES = ['--pp', '512', '--tg', '64']
const REQUESTS = 2

// llama-benchy cuts its prompts from a book that it downloads.
const prose = createFiller(1)
  .messages(400)
  .map(({ content }) => content)
const book = createServer((_, response) => response.end(prose.join(' ')))
await once(book.listen(0, '127.0.0.1'), 'listening')
const folder = mkdtempSync(join(tmpdir(), 'llama-benchy-'))
const peer = join(pythonBin('peer', 'tool-eval-bench', 'llama-benchy'), 'llama-benchy')
const log = join(folder, 'server.log')
// One thread leaves a core for the client.
const server = await startLlamaServer({ args: ['-t', '1', '--log-file', log] })

async function ours() {
  const flags = [
    '--base-url',
    server.baseUrl,
    '--perf-only',
    ...SIZES,
    '--num-prompts',
    `${REQUESTS}`,
  ]
  const [{ metrics }] = (await runCommand(flags)).cases
  return [metrics.prefill_throughput, 1000 / metrics.mean_tpot_ms, metrics.mean_ttft_ms]
}

async function theirs() {
  const result = join(folder, 'result.json')
  await promisify(execFile)(peer, [
    ...['--base-url', server.baseUrl, '--model', 'HuggingFaceTB/SmolLM2-135M-Instruct'],
    ...['--tokenizer', 'HuggingFaceTB/SmolLM2-135M-Instruct', ...SIZES, '--runs', `${REQUESTS}`],
    ...['--book-url', `http://127.0.0.1:${book.address().port}/`, '--no-cache', '--exact-tg'],
    // Sampling takes a share of each token's time on a model this small, so both are greedy.
    ...['--extra-body', 'temperature=0', '--skip-coherence'],
    ...['--format', 'json', '--save-result', result],
  ])
  const [run] = JSON.parse(readFileSync(result, 'utf8')).benchmarks
  return [run.pp_throughput.mean, run.tg_throughput.mean, run.e2e_ttft.mean]
}

/** What the server itself logged for the last requests, in the order of the tools' figures. */
function logged() {
  const text = readFileSync(log, 'utf8')
  const last = (pattern) =>
    [...text.matchAll(pattern)].slice(-REQUESTS).map((match) => match.slice(1).map(Number))
  const prompts = last(/prompt eval time = +([\d.]+) ms \/ +(\d+)/g)
  const outputs = last(/ {2}eval time = +([\d.]+) ms \/ +(\d+)/g)
  return [
    mean(prompts.map(([ms, tokens]) => (1000 * tokens) / ms)),
    // The first token comes out of the prefill.
    mean(outputs.map(([ms, tokens]) => (1000 * (tokens - 1)) / ms)),
    mean(prompts.map(([ms]) => ms)),
  ]
}

try {
  const rounds = []
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push([await ours(), logged(), await theirs(), logged()])
  }
  const rows = ['prefill tok/s', 'generation tok/s', 'TTFT ms'].map((name, at) => {
    const median = (pick) => percentile(rounds.map(pick), 50)
    const off = (a, b) =>
      `${(100 * median((round) => round[a][at] / round[b][at] - 1)).toFixed(1)}%`
    const figures = [0, 2].map((tool) => median((round) => round[tool][at]).toFixed(1))
    return [name, ...figures, off(0, 2), off(0, 1), off(2, 3)]
  })
  // The last two columns hold each tool against the same requests, so the machine's noise cancels.
  const heading = ['median', 'ours', 'llama-benchy', 'difference', 'ours to log', 'theirs to log']
  console.log(renderTable([heading, ...rows]))
} finally {
  await server.stop()
  book.close()
  rmSync(folder, { recursive: true })
}
