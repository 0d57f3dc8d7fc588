// Runs us beside tool-eval-bench on one simulated server, and prints the ratios.
//   npm run bench [-- prefill | wall | start | scale]
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { pythonBin } from '../live/provision.ts'
import { brief, measure, medians, printLine, TOOL_EVAL, VITEST } from './measure.ts'
import { forkSimulator } from './simulator-process.ts'

const PEER = [join(pythonBin('peer', 'tool-eval-bench', 'llama-benchy'), 'tool-eval-bench')]

/** It passes the peer's general-knowledge scenario, without which the peer ends its sweep early. */
const REPLY = 'World War II ended in 1945.'
const sweep = (window) =>
  `--short --seed 42 --context-pressure-sweep 0.3-1.0 --sweep-steps 14 --context-size ${window}`

async function against(server, command, flags, cases) {
  const simulator = await forkSimulator({ contextSize: 260_000, reply: REPLY, ...server })
  const run = await measure([...command, '--base-url', simulator.baseUrl, ...flags.split(' ')])
  const { requests, promptTokens, cachedTokens } = await simulator.stop()
  const ours = command === TOOL_EVAL
  if (requests < cases || (ours && run.code > (server.solves ? 0 : 1))) {
    throw new Error(`${command} sent ${requests} requests for ${cases} cases:\n${run.output}`)
  }
  return { ...run, requests, promptTokens, uncached: promptTokens - cachedTokens }
}

const BENCHMARKS = {
  async prefill() {
    for (const cacheBlockSize of [16, 1600]) {
      const server = { cacheBlockSize, solves: true }
      const ours = await against(server, TOOL_EVAL, sweep(260_000), 210)
      const peer = await against(server, PEER, sweep(260_000), 210)
      const ratio = peer.uncached / ours.uncached
      const figures = `${ours.uncached} against ${peer.uncached}, ${ratio.toFixed(1)}× fewer`
      const label = `Uncached prompt tokens, ${cacheBlockSize}-token blocks`
      printLine(label, figures, cacheBlockSize === 16 && '75×', ratio >= 75)
      const cold = (peer.promptTokens / ours.uncached).toFixed(1)
      printLine("  beside the peer's prompts sent cold", `${peer.promptTokens}, ${cold}× fewer`)
    }
  },

  async wall() {
    const [ours, peer] = await medians(
      11,
      () => against({ instant: true }, TOOL_EVAL, sweep(260_000), 210),
      () => against({ instant: true }, PEER, sweep(260_000), 210),
    )
    const looping = await against({ solves: true }, TOOL_EVAL, sweep(260_000), 210)
    const ratio = ours.seconds / peer.seconds
    const figures = `${brief(ours)} against ${brief(peer)}, ${ratio.toFixed(2)}×`
    const label = `Sweep with one reply a case, ${ours.requests} and ${peer.requests} requests`
    printLine(label, figures, '0.5× and 350 MB', ratio <= 0.5 && ours.megabytes < 350)
    printLine(
      `  on the simulator, which parses prompts and plays tool loops, ${looping.requests} requests`,
      brief(looping),
    )
  },

  async start() {
    const empty = { 'empty.test.js': "import { test } from 'vitest'\ntest('empty', () => {})" }
    const [ours, vitest] = await medians(
      5,
      () => against({ solves: true }, TOOL_EVAL, '--short', 15),
      () => measure([...VITEST, 'run'], empty),
    )
    const over = ours.seconds - vitest.seconds
    const figures = `${brief(ours)} against ${brief(vitest)}, ${over.toFixed(2)} s over`
    printLine('Core 15 beside an empty Vitest run', figures, '1 s', over <= 1)
  },

  async scale() {
    const window = (size) =>
      against({ contextSize: size, solves: true }, TOOL_EVAL, sweep(size), 210)
    const cases = (count) =>
      against({ solves: true }, TOOL_EVAL, `--short --limit 10 --trials ${count / 10}`, count)
    for (const [label, run, usual] of [
      ['Window of 2.6M against 260K', window, 260_000],
      ['10,000 cases against 1,000', cases, 1000],
    ]) {
      const small = await run(usual)
      const large = await run(usual * 10)
      const ratio = large.seconds / small.seconds
      const figures = `${brief(large)} against ${brief(small)}, ${ratio.toFixed(1)}×`
      printLine(label, figures, '10× and 1 GB', ratio <= 10 && large.megabytes < 1024)
    }
  },
}

console.log(`A simulated server, beside ${execFileSync(PEER[0], ['--version']).toString().trim()}.`)
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)) {
  await BENCHMARKS[name]()
}
