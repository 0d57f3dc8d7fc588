// Our own time and memory on inputs ten times the usual size: npx tsx test/bench/scale.ts
import { brief, measure, printLine, TOOL_EVAL } from './measure.ts'
import { forkSimulator } from './simulator-process.ts'

async function against(server, flags) {
  const simulator = await forkSimulator({ contextSize: 260_000, solves: true, ...server })
  const run = await measure([...TOOL_EVAL, '--base-url', simulator.baseUrl, ...flags.split(' ')])
  await simulator.stop()
  if (run.code !== 0) throw new Error(run.output)
  return run
}

const sweep = (contextSize) =>
  against({ contextSize }, '--short --context-pressure-sweep 0.3-1.0 --sweep-steps 14')
const cases = (count) => against({}, `--short --limit 10 --trials ${count / 10}`)

for (const [label, run, usual] of [
  ['Window of 2.6M against 260K', sweep, 260_000],
  ['10,000 cases against 1,000', cases, 1000],
]) {
  const small = await run(usual)
  const large = await run(usual * 10)
  const ratio = large.seconds / small.seconds
  const figures = `${brief(large)} against ${brief(small)}, ${ratio.toFixed(1)}×`
  printLine(label, figures, '10× and 1 GB', ratio <= 10 && large.megabytes < 1024)
}
