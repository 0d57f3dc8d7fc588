// How often bisect tells a good server from a bad one under noise, on a model of a server.
// npx tsx test/bench/bisect.ts [SEEDS]
import { judgePair } from '../bisect/planted.ts'

const seeds = Number(process.argv[2] ?? 500)
console.log(
  '| Cases broken | At a rate of | Noise | Right | No answer | Wrong |\n|--:|--:|--:|--:|--:|--:|',
)
for (const [broken, rate, cause] of [
  [0, 0],
  [1, 1],
  [1, 0.5],
  [11, 1],
  [11, 0.3],
  [11, 0.1, 'leaked-tool-call'],
]) {
  // The noise is a model's own, so a defect of the server is planted without it.
  for (const noise of cause ? [0] : [0, 0.3]) {
    const counts = [0, 0, 0]
    for (let seed = 0; seed < seeds; seed++) {
      const states = await judgePair({ seed, broken, rate, noise, cause })
      const isRight = broken === 0 ? !states : states === 'good,bad'
      counts[isRight ? 0 : !states || states.includes('untested') ? 1 : 2]++
    }
    const shares = counts.map((count) => `${((100 * count) / seeds).toFixed(1)}%`)
    console.log(`| ${[broken, rate, noise, ...shares].join(' | ')} |`)
  }
}
