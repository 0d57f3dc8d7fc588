// The upgrade preset against a baseline: the faults that it catches, its false alarms and its cost.
// npx tsx test/bench/preset.ts [--faults NAME,NAME|none] [--runs N] [--noise FAULT,FAULT] [--bail] [--keep FOLDER]
// The unchanged server has the faults of --noise. --bail ends a run at its first regression. FOLDER gets the records, and its baseline is used again.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { findingsOf } from '../../reporters/page/group-findings.ts'
import { renderReport } from '../../reporters/terminal/report.ts'
import { EXIT, exitCodeOf } from '../../src/run/exit-code.ts'
import { startSimulator } from '../../src/session/simulator.ts'
import { FAULTS } from '../../src/simulator/faults/index.ts'
import { runIn } from '../support/run.ts'

const { values } = parseArgs({
  options: {
    faults: { type: 'string' },
    runs: { type: 'string', default: '100' },
    noise: { type: 'string', default: 'flaky=0.05,kl-noise=0.004' },
    bail: { type: 'boolean' },
    keep: { type: 'string' },
  },
})

/** These leave every reply right, so the gate should pass. */
const HARMLESS = [
  'odd-stream',
  'speculation',
  'no-metrics',
  'kl-noise',
  'serves-others',
  'step-time',
]
/** These only take time. */
const SLOW = ['hang', 'dies-hanging', 'slow', 'timing']
/** These spoil something that the server must have had in the baseline too. */
const NEEDS = { 'slow-under-load': 'step-time', 'no-drafts-after': 'speculation' }
const RUNS_PER_BASELINE = 25

async function gate(baseline, faults, { seed, ...flags } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'tool-eval-bench-'))
  const server = await startSimulator({ faults, seed })
  try {
    const settings = { preset: 'upgrade', baseUrl: server.baseUrl, baseline, seed, ...flags }
    const record = await runIn(root, settings, { bail: values.bail })
    const { promptTokens, cachedTokens } = server.usage
    return { record, code: exitCodeOf(record), uncached: promptTokens - cachedTokens }
  } finally {
    await server.close()
    rmSync(root, { recursive: true })
  }
}

const folder = mkdtempSync(join(tmpdir(), 'tool-eval-bench-'))
const baseline = join(values.keep ?? folder, 'baseline.json')
if (values.faults !== 'none' && !existsSync(baseline)) {
  const recorded = await gate(baseline, [], { update: true })
  const unchanged = await gate(baseline, [])
  console.log(`Uncached tokens: ${recorded.uncached} to record, ${unchanged.uncached} to gate.`)
}

const faults = values.faults?.split(',') ?? Object.keys(FAULTS).filter((f) => !SLOW.includes(f))
console.log('Fault | Exit code | Findings | Lines | Uncached tokens | Headline')
for (const fault of faults.filter((name) => name !== 'none')) {
  const needed = NEEDS[fault] ? [NEEDS[fault]] : []
  const own = NEEDS[fault] ? join(folder, `${fault}.json`) : baseline
  if (own !== baseline) await gate(own, needed, { update: true })
  const { record, code, uncached } = await gate(own, [...needed, fault])
  const findings = findingsOf(record).filter(({ lead, regressions }) => lead.cause || regressions)
  const report = renderReport(record)
  const isWrong = (code === 0) !== HARMLESS.includes(fault)
  const cells = [
    fault,
    code,
    findings.length,
    report.split('\n').length,
    uncached,
    findings[0]?.conclusion,
  ]
  console.log(cells.join(' | ') + (isWrong ? (code ? ' FALSE ALARM' : ' MISSED') : ''))
  if (values.keep) writeFileSync(join(values.keep, `${fault}.json`), JSON.stringify(record))
}

let [runs, alarms, doubts] = [0, 0, 0]
for (let seed = 1; runs < Number(values.runs); seed++) {
  const noisy = join(folder, `noisy-${seed}.json`)
  // A fault's chance is seeded by its text, so a digit far behind the point gives other noise.
  const noise = () =>
    values.noise.replace(/0\.\d+/g, (size) => (Number(size) + runs * 1e-9).toFixed(9)).split(',')
  const { code } = await gate(noisy, noise(), { seed, update: true })
  if (code !== 0) throw new Error(`the baseline of seed ${seed} was not recorded`)
  for (let again = 0; again < RUNS_PER_BASELINE; again++) {
    runs++
    const { record, code } = await gate(noisy, noise(), { seed })
    if (code === EXIT.failed) alarms++
    else if (code !== EXIT.ok) doubts++
    if (code !== EXIT.ok) console.log(seed, renderReport(record))
    if (code !== EXIT.ok && values.keep)
      writeFileSync(join(values.keep, `unchanged-${runs}.json`), JSON.stringify(record))
    console.log(`${runs} unchanged runs: ${alarms} false alarms, ${doubts} inconclusive.`)
  }
}
rmSync(folder, { recursive: true })
