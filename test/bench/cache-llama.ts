// Times a 15 × 5 sweep on a real llama-server with the cache shared, and then cold.
//   npm run build && npx tsx test/bench/cache-llama.ts [range of levels]
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'
import { measure, printLine, TOOL_EVAL } from './measure.ts'

const flags = `--short --no-think --max-tokens 16 --sweep-steps 5 --context-pressure-sweep ${process.argv[2] ?? '0.22-0.34'}`

async function sweep(cache) {
  const server = await startLlamaServer({ model: modelFile('135M', 'Q4_0') })
  try {
    const args = ['--base-url', server.baseUrl, '--cache', cache, ...flags.split(' ')]
    const { output, seconds } = await measure([...TOOL_EVAL, ...args])
    if (!output.includes('75 of 75 scored')) throw new Error(output)
    printLine(`--cache ${cache}`, `${seconds.toFixed(0)} s; ${/Cache +\w+; (.*)/.exec(output)[1]}`)
    return seconds
  } finally {
    await server.stop()
  }
}

const shared = await sweep('shared')
const ratio = (await sweep('cold')) / shared
printLine('Shared against cold', `${ratio.toFixed(1)}× faster`, '5×', ratio >= 5)
