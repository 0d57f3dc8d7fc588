// The minutes of a GPU that each job takes, on the paced simulator.
//   npm run bench -- [ROW...] [--slots N] [--gpu spark|fast|long-thoughts] [--speedup N] [--plugin]
// With --front FILE, that module's `pacedGpu` paces an instant simulator, as a check on ours.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { startSimulator } from '../../src/session/simulator.ts'
import { pythonBin } from '../live/provision.ts'
import { measure, printLine, TOOL_EVAL, VITEST } from './measure.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    slots: { type: 'string', default: '10' },
    gpu: { type: 'string', default: 'spark' },
    speedup: { type: 'string', default: '50' },
    plugin: { type: 'boolean' },
    front: { type: 'string' },
    verbose: { type: 'boolean' },
  },
})

const GPUS = {
  spark: { decodeRate: 8, crowding: 0.033, prefillRate: 1700, thought: 100 },
  fast: { decodeRate: 233, crowding: 0.16, prefillRate: 16_800, thought: 100 },
  'long-thoughts': { decodeRate: 8, crowding: 0.033, prefillRate: 1700, thought: 500 },
}
const gpu = { ...GPUS[values.gpu], slots: Number(values.slots), speedup: Number(values.speedup) }
const hasGoals = values.gpu === 'spark' && gpu.slots === 10
const folder = mkdtempSync(join(tmpdir(), 'tool-eval-bench-'))

async function startServer(faults) {
  if (!values.front) {
    const server = await startSimulator({ faults, gpu, cacheBlockSize: 1600 })
    return { ...server, time: () => server.gpuTime }
  }
  const { pacedGpu } = await import(resolve(values.front))
  const server = await startSimulator({ faults })
  const { decodeRate, prefillRate: prefill, thought: thinking, ...same } = gpu
  const options = { ...same, step: 1 / decodeRate, prefill, thinking }
  const front = await pacedGpu(new URL(server.baseUrl).origin, options)
  return {
    baseUrl: `${front.url}/v1`,
    time: () => ({ busy: front.figures().seconds }),
    close: () => server.close().then(front.close),
  }
}

const asFlags = (settings) =>
  Object.entries(settings).flatMap(([key, value]) => [
    `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
    ...(value === true ? [] : [value].flat().map(String)),
  ])

function ours({ only, ...settings }, onOutput) {
  if (!values.plugin && !only) return measure([...TOOL_EVAL, ...asFlags(settings)], {}, onOutput)
  const { update, ...target } = settings
  const config = `import { toolEval } from ${JSON.stringify(resolve('dist/src/plugin/index.js'))}
    export default { plugins: [toolEval(${JSON.stringify({ targets: { gpu: target } })})] }`
  const command = [...VITEST, 'run', '--project', 'gpu', ...(update ? ['-u'] : [])]
  if (only) command.push('-t', only)
  return measure(command, { 'vitest.config.mjs': config }, onOutput)
}

const SECONDS_IN = { second: 1, minute: 60, hour: 3600 }

/** Runs one job on a fresh server, prints its line and gives its minutes. */
async function time(label, settings, { goal, faults, code = 0, start = ours } = {}) {
  const server = await startServer(faults)
  let [redAt, estimatedAt] = []
  const run = await start({ ...settings, baseUrl: server.baseUrl }, (text) => {
    if (/regressed/.test(text)) redAt ??= server.time().busy / 60
    if (/will take about/.test(text)) estimatedAt ??= server.time().busy
  })
  const { busy, limit } = server.time()
  await server.close()
  if (values.verbose || run.code !== code) console.log(run.output)
  if (run.code !== code) throw new Error(`${label} exited with ${run.code}`)
  const [, count, unit] = /will take about ([\d.]+) (second|minute|hour)/.exec(run.output) ?? []
  const estimate = count * SECONDS_IN[unit] * gpu.speedup
  const figures = [
    `${(busy / 60).toFixed(1)} min`,
    limit && `limit ${(limit / 60).toFixed(1)}`,
    redAt && `red after ${redAt.toFixed(1)}`,
    count && !code && `estimate ${(estimate / (busy - estimatedAt)).toFixed(2)}× the time`,
  ]
  const isMet = busy / 60 <= goal && (redAt ?? 0) <= 3
  printLine(label, figures.filter(Boolean).join(', '), hasGoals && goal?.toFixed(0), isMet)
  return busy / 60
}

const ROWS = {
  async gate() {
    const settings = { preset: 'upgrade', baseline: join(folder, 'baseline.json') }
    const recording = await time('Recording the preset', { ...settings, update: true })
    const gate = await time('The gate', settings, { goal: 25 })
    const older = { ...settings, only: '^(?!.* agents/)' }
    await time('The gate without the agents suite', older, { goal: 15 })
    const ratio = recording / gate
    printLine('Recording beside the gate', `${ratio.toFixed(2)}×`, '2×', ratio <= 2)
    await time('The gate on a broken image', settings, { goal: gate, faults: ['leak'], code: 1 })
  },
  scenarios: () => time('The 69 scenarios', {}, { goal: 12 }),
  sweep() {
    const sweep = { contextPressureSweep: '0.3-1', sweepSteps: 14, contextSize: 260_000 }
    return time('The 15 × 14 sweep at 260K', { short: true, ...sweep }, { goal: 35 })
  },
  // The simulator has no solutions for the peer's prompts, so each of its scenarios ends at one reply.
  peer() {
    const peer = join(pythonBin('peer', 'tool-eval-bench'), 'tool-eval-bench')
    const start = async (settings) => ({
      ...(await measure([peer, ...asFlags(settings)])),
      code: 0,
    })
    return time("tool-eval-bench's 69 scenarios, at one reply each", {}, { start })
  },
}

console.log(`Simulated: ${values.gpu}, ${gpu.slots} slots, at ${gpu.speedup} times the speed.`)
for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) await ROWS[name]()
rmSync(folder, { recursive: true })
