import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { createRandom } from '../../src/random.ts'
import { costOf } from '../../src/run/cost.ts'
import { groupsOf } from '../../src/run/reply-counts.ts'
import { mean, percentile, sum } from '../../src/stats/summary.ts'
import { modelBaseline, modelGate, withoutCounts } from '../support/modelled-gate.ts'
import { runIn } from '../support/run.ts'

// How often the preset's gate catches a fault that comes and goes, and names what it needs. The
// preset runs once on the simulator, and test/support/modelled-gate.ts draws its replies again.
// npx tsx test/bench/intermittent.ts [--gates N] [--only PATTERN] [--template FILE]

const { values } = parseArgs({
  options: {
    gates: { type: 'string', default: '200' },
    only: { type: 'string', default: '' },
    template: { type: 'string' },
  },
})

async function runPreset() {
  if (values.template && existsSync(values.template))
    return JSON.parse(readFileSync(values.template))
  const root = mkdtempSync(join(tmpdir(), 'tool-eval-'))
  const { cases } = await runIn(root, { simulator: true, preset: 'upgrade' })
  rmSync(root, { recursive: true })
  const results = cases.map(({ probabilities: _, speed: __, ...result }) => result)
  if (values.template) writeFileSync(values.template, JSON.stringify(results))
  return results
}

const fault = (kind, rate, ...when) => ({ kind, rate, when })
const leak = (rate, ...when) => fault('leaked-tool-call', rate, 'call', ...when)
const OWN = leak(0.01)

// `before` is in the baseline too. `least` is the target for the share that is caught.
const ROWS = [
  { name: 'Nothing' },
  { name: 'Nothing; the model leaks 1% of its calls', before: [OWN] },
  { name: 'The same, recorded with `--trials 1`', before: [OWN], trials: 1 },
  {
    name: 'Nothing; 5% of calls leak and 5% are wrong',
    before: [leak(0.05), fault('wrong-value', 0.05, 'call')],
  },
  { name: 'Nothing; 10% of cached calls leak in the baseline too', before: [leak(0.1, 'cached')] },
  { name: '10% of cached calls leak', adds: leak(0.1, 'cached'), least: 0.95 },
  { name: '3% of all calls leak', adds: leak(0.03), least: 0.9 },
  {
    name: '10% of cached calls leak, on a model that leaks 1%',
    before: [OWN],
    adds: leak(0.1, 'cached'),
  },
  {
    name: '10% of cached calls leak, against a baseline without counts',
    adds: leak(0.1, 'cached'),
    isOld: true,
  },
  {
    name: '3% of all calls leak, against a baseline without counts',
    adds: leak(0.03),
    isOld: true,
  },
  {
    name: '10% of cached calls have a wrong value',
    adds: fault('wrong-value', 0.1, 'call', 'cached'),
  },
  { name: '3% of all calls have a wrong value', adds: fault('wrong-value', 0.03, 'call') },
  { name: '10% of deep replies are `!!!!`', adds: fault('degenerate-output', 0.1, 'deep') },
  {
    name: '10% of calls in company have broken arguments',
    adds: fault('malformed-arguments', 0.1, 'call', 'company'),
  },
  { name: '20% of calls after a tool result leak', adds: leak(0.2, 'after-tool') },
  { name: '10% of replies on Responses are empty', adds: fault('empty-answer', 0.1, 'responses') },
  { name: '20% of sampled, streamed calls leak', adds: leak(0.2, 'sampled', 'streamed') },
]

/** Of a DGX Spark, which writes 61 tokens a second in a batch and 8 alone. */
function minutesOf(followUps = []) {
  const costs = followUps.map(({ totals, replies }) => {
    const alone = groupsOf(replies).filter(({ conditions }) => conditions.includes('alone'))
    const idle = (sum(alone.map(({ count }) => count)) / totals.requests) * (61 / 8 - 1)
    return costOf({
      generatedTokens: totals.completionTokens * (1 + idle),
      uncachedTokens: totals.promptTokens,
    })
  })
  return sum(costs) / 61 / 60
}

const template = await runPreset()
const replies = template.flatMap((result) => groupsOf(result.replies))
const countOf = (...wanted) =>
  sum(
    replies.map(({ conditions, count }) =>
      wanted.every((one) => conditions.includes(one)) ? count : 0,
    ),
  )
console.log(
  `${values.gates} gates a row. The preset has ${template.length} cases and ${countOf()} replies, ` +
    `of which ${countOf('call')} are calls and ${countOf('call', 'cached')} cached calls.\n`,
)
console.log(
  '| What is wrong | No pass | Conditions named rightly | Follow-up minutes, mean and 95th percentile |',
)
console.log('|---|--:|--:|--:|')
const percent = (share) => `${(100 * share).toFixed(1)}%`

for (const { name, before = [], adds, least, trials, isOld } of ROWS) {
  if (!new RegExp(values.only).test(name)) continue
  const gates = []
  let baseline
  for (let seed = 0; seed < Number(values.gates); seed++) {
    const random = createRandom('intermittent', name, seed)
    // Nothing is drawn for the baseline of a sound model, so one serves every gate.
    if (!baseline || before.length > 0)
      baseline = await modelBaseline(template, before, random, { trials })
    const against = isOld ? withoutCounts(baseline, template) : baseline
    const { gate, evidence, followUps } = await modelGate(
      template,
      [adds ?? [], before].flat(),
      random,
      against,
    )
    const named = evidence.raised?.find(({ kind }) => kind === adds?.kind)?.conditions
    const needs = (conditions) =>
      conditions
        ?.filter((one) => one !== 'call')
        .toSorted()
        .join()
    const isRight = named !== undefined && needs(named) === needs(adds.when)
    if (!adds && gate.verdict !== 'pass') console.error(`  seed ${seed}: ${gate.reasons[0]}`)
    gates.push({ isRed: gate.verdict !== 'pass', isRight, minutes: minutesOf(followUps) })
  }
  const [red, right] = ['isRed', 'isRight'].map((key) => mean(gates.map((one) => Number(one[key]))))
  const minutes = gates.map((one) => one.minutes)
  const cost = [mean(minutes), percentile(minutes, 95)].map((value) => value.toFixed(1)).join(', ')
  console.log(`| ${[name, percent(red), adds ? percent(right) : '', cost].join(' | ')} |`)
  if (adds ? Math.min(red, right) < (least ?? 0) : red > 0.01) process.exitCode = 1
}
