// Holds the preset against public regressions, on the simulator with a window of 32K.
//   npx tsx test/bench/reported.ts [ISSUE_NUMBER...] [SCENARIO...]
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { findingsOf } from '../../reporters/page/group-findings.ts'
import { startSimulator } from '../../src/session/simulator.ts'
import { runIn } from '../support/run.ts'
import { asFaults, REPORTED } from './reported-faults.ts'

const root = mkdtempSync(join(tmpdir(), 'tool-eval-bench-'))
const words = process.argv.slice(2)
const named = words.filter(Number)
const scenarios = named.length < words.length ? words.filter((word) => !Number(word)) : undefined

async function runOn(create, flags) {
  const server = await startSimulator({ contextSize: 32_768, faults: asFaults(create) })
  return runIn(root, { preset: 'upgrade', scenarios, baseUrl: server.baseUrl, ...flags }).finally(
    server.close,
  )
}

const baselines = new Map()
for (const { report, what, before, after } of REPORTED) {
  if (named.length > 0 && !named.some((number) => report.endsWith(`/${number}`))) continue
  if (!baselines.has(before)) {
    baselines.set(before, join(root, `baseline-${baselines.size}.json`))
    await runOn(before, { baseline: baselines.get(before), update: true })
  }
  const record = await runOn(after, { baseline: baselines.get(before) })
  const { verdict, reasons } = record.gate
  const headline = findingsOf(record).find(({ regressions }) => regressions > 0)?.conclusion
  const remark = reasons.find((reason) => reason.startsWith('Slower')) ?? reasons[0]
  console.log(`${report}: ${what}\n  ${verdict}: ${headline ?? remark}`)
}
rmSync(root, { recursive: true })
