// What isolation prefills on a long sweep, against the sweep itself, by the simulator's own count.
// npm run build && npx tsx test/bench/isolate-cost.ts [FAULT...]
import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { startSimulator } from '../../src/session/simulator.ts'

const CLI = resolve('dist/src/cli/main.js')
const SWEEP = '--short --context-pressure-sweep 0.25-1 --sweep-steps 4 --repeat-and-isolate'
const named = process.argv.slice(2)
const faults = named.length > 0 ? named : ['breaks-above=0.572', 'stream-leak', 'cache', 'periodic']

const cwd = mkdtempSync(join(tmpdir(), 'tool-eval-bench-'))
console.log('| Fault | Verdicts | Sweep | Isolation | Ratio | Lines |\n|---|---|--:|--:|--:|--:|')
for (const fault of faults) {
  const server = await startSimulator({ faults: [fault] })
  const args = [CLI, '--base-url', server.baseUrl, '--json', ...SWEEP.split(' ')]
  const [json, shown] = await new Promise<string[]>((done) =>
    execFile(process.execPath, args, { cwd, maxBuffer: 2 ** 28 }, (_, ...output) => done(output)),
  )
  await server.close()
  const { cache, diagnoses } = JSON.parse(json)
  const sweep = cache.promptTokens - cache.cachedTokens
  const isolation = server.usage.promptTokens - server.usage.cachedTokens - sweep
  const verdicts = [...new Set(diagnoses.map(({ verdict }) => verdict))].join(', ')
  const lines = shown.trimEnd().split('\n').length
  const cells = [fault, verdicts, sweep, isolation, (isolation / sweep).toFixed(2), lines]
  console.log(`| ${cells.map((cell) => cell.toLocaleString('en-US')).join(' | ')} |`)
}
rmSync(cwd, { recursive: true })
