// Plants faults of known kinds on a model of a server, and scores the diagnoses.
// npx tsx test/bench/isolate.ts [FAULTS_PER_KIND] [FIRST_SEED] [PROMPT_SCALE]
import { VERDICTS } from '../../src/run/sections/diagnosis.ts'
import { benchmark, KINDS } from '../isolate/planted-faults.ts'

const [perKind = 200, firstSeed = 0, scale = 1] = process.argv.slice(2).map(Number)
const result = await benchmark(perKind, 100, firstSeed, scale)
const { planted, searched, median, blamed } = result
const percent = (share) => `${(100 * share).toFixed(1)}%`
const shareOf = (trials, holds) => percent(trials.filter(holds).length / trials.length)
const row = (cells) => console.log(`| ${cells.join(' | ')} |`)

const head = ['Planted', ...VERDICTS, 'Right', 'Median case runs']
row(head)
row(head.map((_, at) => (at === 0 ? '---' : '--:')))
for (const kind of KINDS) {
  const own = planted.filter((trial) => trial.kind === kind)
  const count = (verdict) => own.filter(({ diagnosis }) => diagnosis.verdict === verdict).length
  row([
    kind,
    ...VERDICTS.map((verdict) => count(verdict) || ''),
    shareOf(own, ({ right }) => right),
    median(own, 'caseRuns'),
  ])
}

const isRight = ({ right }) => right
const noisy = planted.filter(({ noise }) => noise > 0)
const quiet = planted.filter(({ noise }) => noise === 0)
const flaky = planted.filter(({ kind }) => kind === 'flaky').map(({ diagnosis }) => diagnosis)
const noiseIn = (...kinds) =>
  noisy.filter(({ kind }) => kinds.includes(kind)).flatMap(({ random }) => random)
const bystanders = noiseIn('consistent', 'polluted', 'cache', 'concurrency', 'client-state')
const swept = noiseIn('periodic', 'stuck')
console.log(`
Right verdict and details: ${percent(result.rightShare)} of ${planted.length} faults (target 95%)
  without noise ${shareOf(quiet, isRight)}, with 5% noise ${shareOf(noisy, isRight)}
Random failures blamed on order: ${percent(result.blamedShare)} of ${result.randomFailures} (target 2%)
  one from each flaky run: ${shareOf(flaky, blamed)} of ${flaky.length}
  noise beside a fault in another case: ${shareOf(bystanders, blamed)} of ${bystanders.length}
  noise on a periodic or stuck server, which that case then meets too: ${shareOf(swept, blamed)} of ${swept.length}
Median case runs, polluted aside: ${result.medianCaseRuns} (target 40)
Median replays for one polluter among 100: ${result.medianReplays} (target 12), right in ${shareOf(searched, isRight)} of ${searched.length}`)

const met =
  result.rightShare >= 0.95 &&
  result.blamedShare <= 0.02 &&
  result.medianCaseRuns <= 40 &&
  result.medianReplays <= 12
process.exitCode = met ? 0 : 1
