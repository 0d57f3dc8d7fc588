import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { request } from 'undici'
import { createRandom } from '../../src/random.ts'
import { percentile, sum } from '../../src/stats/summary.ts'
import { findChange } from '../../suites/replay/find-change.ts'
import { ask, conversation, jsonLines } from '../support/agent-log.ts'
import { brief, measure, printLine, TOOL_EVAL } from './measure.ts'

// The recording proxy's delay, a replay's prefill and memory, and its gate's error rates.
// After `npm run build`:
//   npx tsx test/bench/replay.ts [delay|prefill|memory|noise]...

const dir = mkdtempSync(join(tmpdir(), 'tool-eval-bench-'))

async function delay() {
  const event = { choices: [{ index: 0, delta: { content: 'Hi' }, finish_reason: 'stop' }] }
  const server = createServer((incoming, response) =>
    incoming.resume().on('end', () => response.end(`data: ${JSON.stringify(event)}\n\n`)),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const direct = `http://127.0.0.1:${server.address().port}/v1`
  const args = [TOOL_EVAL[1], 'record', '--base-url', direct, '-o', join(dir, 'delay.jsonl')]
  const proxy = spawn(TOOL_EVAL[0], args, { stdio: ['ignore', 'pipe', 'ignore'] })
  const urls = [direct, String(await once(proxy.stdout, 'data')).trim()]
  for (const turns of [1, 400]) {
    const body = JSON.stringify({ ...conversation('tides', turns).at(-1), stream: true })
    const times = urls.map(() => [])
    for (let round = 0; round < 200; round++) {
      for (const [at, url] of urls.entries()) {
        // A model takes this long at least, and the last call is recorded in that time.
        await setTimeout(20)
        const startedAt = performance.now()
        const response = await request(`${url}/chat/completions`, { method: 'POST', body })
        for await (const _ of response.body) times[at][round] ??= performance.now() - startedAt
      }
    }
    const [plain, proxied] = times.map((own) => percentile(own, 50))
    const figures = `${plain.toFixed(2)} ms direct, ${proxied.toFixed(2)} ms by proxy`
    const label = `median first token, body of ${Math.ceil(body.length / 1000)} kB`
    printLine(label, figures, '5 ms more', proxied - plain <= 5)
  }
  proxy.kill()
  await once(proxy, 'close')
  server.close().closeAllConnections()
}

async function prefill() {
  const files = { 'log.jsonl': jsonLines(conversation('tides', 50)) }
  const jsonFile = join(dir, 'record.json')
  for (const flags of [[], ['--update', '--baseline', 'baseline.json']]) {
    const args = ['--simulator', '--replay', 'log.jsonl', '--json-file', jsonFile, ...flags]
    await measure([...TOOL_EVAL, ...args], files)
    const { cases } = JSON.parse(readFileSync(jsonFile, 'utf8'))
    const uncached = sum(cases.map(({ totals }) => totals.promptTokens - totals.cachedTokens))
    const last = cases.at(-1).promptTokens
    const figures = `${uncached} uncached over ${last}: ${(uncached / last).toFixed(2)}`
    printLine(`50 turns ${flags[0] ?? ''}`, figures, !flags[0] && '1.2', uncached <= 1.2 * last)
  }
}

async function memory() {
  const logs = {
    'an indented array of long conversations': [
      '[',
      (at) =>
        conversation(at, 50)
          .map((row) => `${JSON.stringify(row, null, 2)},\n`)
          .join(''),
      `${JSON.stringify(ask('last'))}]`,
    ],
    'JSON Lines of short ones': ['', (at) => jsonLines(conversation(at, 3)), ''],
  }
  for (const [name, [head, rowsAt, tail]] of Object.entries(logs)) {
    const path = join(dir, 'large.json')
    writeFileSync(path, head)
    for (let at = 0; statSync(path).size < 2 ** 30; at++) appendFileSync(path, rowsAt(at))
    appendFileSync(path, tail)
    const ran = await measure([...TOOL_EVAL, '--simulator', '--replay', path, '--limit', '30'])
    if (ran.code !== 0) throw new Error(ran.output)
    printLine(`1 GB, ${name}`, brief(ran), '500 MB', ran.megabytes < 500)
  }
}

/** The share of runs of 100 requests that regress. Each request calls a tool by its own chance. */
async function noise() {
  const random = createRandom('replay')
  const decide = (chance) => ({ calls: random.float() < chance ? 'yes' : 'no' })
  const servers = {
    'unchanged, 84% agreement': [0.91, () => 0.91],
    'unchanged, a coin toss': [0.5, () => 0.5],
    'unchanged, calls 65% of the time': [0.65, () => 0.65],
    'steady, one request changed': [1, (at) => (at === 0 ? 0 : 1)],
    '84% agreement, one request reversed': [0.91, (at) => (at === 0 ? 0.09 : 0.91)],
    'steady, then drops 10% of calls': [1, () => 0.9],
  }
  const runs = 3000
  for (const [name, [before, after]] of Object.entries(servers)) {
    let [alarms, requests] = [0, 0]
    for (let run = 0; run < runs; run++) {
      const changesSeen = { cases: 100, changed: new Set(), oddReplies: new Map() }
      for (let id = 0; id < 100; id++) {
        const kept = Array.from({ length: 7 }, () => decide(before))
        const ask = () => ++requests && decide(after(id))
        await findChange({ id, kept, first: ask() }, ask, changesSeen)
      }
      if (changesSeen.changed.size > 0) alarms++
    }
    printLine(
      name,
      `${alarms} of ${runs} regressed, ${(requests / runs).toFixed(0)} requests a run`,
    )
  }
}

try {
  const benchmarks = { delay, prefill, memory, noise }
  for (const name of process.argv[2] ? process.argv.slice(2) : Object.keys(benchmarks)) {
    await benchmarks[name]()
  }
} finally {
  rmSync(dir, { recursive: true })
}
