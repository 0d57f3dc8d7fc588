// Calibrates the drift suite's limit: real llama.cpp, harmless and harmful changes, five seeds.
// Usage: tsx test/bench/drift-llama.ts FOLDER MODEL [SCENARIO] [SECONDS]
// Results are saved in FOLDER as they come, so a run that ends after SECONDS is taken up by the next.
import '../support/built-ins.ts'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { planCases } from '../../src/plan/plan-cases.ts'
import { formatKl } from '../../src/probabilities/shift.ts'
import { runCase } from '../../src/run/run-case.ts'
import { connect } from '../../src/server/connect.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { loadSuite } from '../../suites/index.ts'
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'

const [folder, model, scenario = 'depth-1k', seconds = 'Infinity'] = process.argv.slice(2)
const SEEDS = [1, 2, 3, 4, 5]
const CHANGES = {
  baseline: {},
  'q4_0 KV cache': { args: ['-ctk', 'q4_0', '-ctv', 'q4_0'] },
  'flash attention off': { args: ['-fa', 'off'] },
  'RoPE base 10000': { args: ['--rope-freq-base', '10000'] },
  'micro-batch of 8': { args: ['-ub', '8'] },
  'Q4_0 weights': { model: modelFile(model, 'Q4_0') },
  restart: {},
  'build 8646': { build: '8646' },
}

const fileOf = (change, seed) => join(folder, `${model} ${scenario} ${change} ${seed}.json`)
const read = (change, seed) => JSON.parse(readFileSync(fileOf(change, seed), 'utf8'))
const hasTime = () => process.uptime() < Number(seconds)

async function measure(baseUrl, change, seed) {
  const flags = { suites: ['drift'], driftDepths: ['1k'], scenarios: [scenario], seed }
  const { settings } = resolveSettings({ name: 'default', flags })
  const { cases } = await planCases({ settings, root: '.' }, loadSuite)
  const server = await connect({ settings, baseUrl, needsTools: false })
  const { probabilities } = change === 'baseline' ? {} : read('baseline', seed)
  const { signal } = new AbortController()
  const kept = probabilities ? [probabilities] : []
  const { result } = await runCase({ ...cases[0], kept }, { server, settings, signal })
  await server.connection.close()
  if (result.outcome === 'error') throw new Error(result.message)
  writeFileSync(fileOf(change, seed), JSON.stringify(result))
}

mkdirSync(folder, { recursive: true })
for (const [change, { args = [], ...options }] of Object.entries(CHANGES)) {
  const left = SEEDS.filter((seed) => !existsSync(fileOf(change, seed)))
  if (left.length > 0 && hasTime()) {
    const server = await startLlamaServer({
      model: modelFile(model),
      template: null,
      args: ['-c', '2048', '-fa', 'on', ...args],
      ...options,
    })
    try {
      for (const seed of left) if (hasTime()) await measure(server.baseUrl, change, seed)
    } finally {
      await server.stop()
    }
  }
  const cells = SEEDS.map((seed) => {
    if (!existsSync(fileOf(change, seed))) return 'to do'
    const { outcome, metrics } = read(change, seed)
    return `${outcome} ${formatKl(metrics.kl ?? metrics.klNoise)} (${metrics.prompts ?? 'noise'})`
  })
  console.log([change, ...cells].join(' | '))
}
