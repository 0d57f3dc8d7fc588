// The drift suite's error rates over 1,000 simulated runs, on its own divergence and decision code.
import { divergences } from '../../src/probabilities/divergence.ts'
import { packPositions } from '../../src/probabilities/positions.ts'
import { DEFAULT_LIMIT, DEFAULT_PATH_LIMIT, estimateShift } from '../../src/probabilities/shift.ts'
import { createRandom } from '../../src/random.ts'
import { logprobsOf, normal, perturb } from '../../src/simulator/logprobs.ts'
import { SELF_TOKENS } from '../../suites/drift/against-itself.ts'
import { drawUntilClear } from '../../suites/drift/judge.ts'
import { PROMPT_COUNT } from '../../suites/drift/prompts.ts'

const RUNS = 1000
const POOL = 3000
const random = createRandom('drift')
const likeliest = (position) => position.top.reduce((a, b) => (b.logprob > a.logprob ? b : a))

/**
 * The KLs of many prompts. Harder than the simulator: a prompt's KL varies by a log-normal factor of
 * this `spread`, and a reply is compared only until the likeliest token changes.
 */
function poolOf(kl, spread, tokens) {
  return Array.from({ length: POOL }, (_, prompt) => {
    const own = kl * Math.exp(spread * normal(random) - spread ** 2 / 2)
    const before = logprobsOf([{ text: `${kl} ${prompt}` }], '', Array(tokens).fill('a'))
    const after = before.map((position) => perturb(position, own, random))
    const greedy = after.map((position) => ({ ...position, ...likeliest(position) }))
    return divergences(packPositions(before), packPositions(greedy))
  })
}

/** The server's noise is taken as zero, so only the limit stands against a false alarm. */
async function fails(pool, limit) {
  const draw = async (indices) => indices.map(() => random.pick(pool))
  return (
    (await drawUntilClear({ allowance: { limit, noise: 0 }, prompts: PROMPT_COUNT, draw }))
      .state === 'moved'
  )
}

for (const spread of [0, 0.7]) {
  const [harmless, damaged] = [0.004, 0.03].map((kl) => poolOf(kl, spread, 6))
  const measured = [harmless, damaged].map((pool) => estimateShift(pool).kl.toFixed(4))
  console.log(`Spread ${spread}. Mean KL as the suite measures it: ${measured.join(' and ')}.`)
  const depths = (pool, count) => Array(count).fill([pool, DEFAULT_LIMIT])
  const checks = (pool, count) =>
    Array(count).fill([pool.map((kls) => kls.slice(0, SELF_TOKENS)), DEFAULT_PATH_LIMIT])
  const conditions = {
    '0.004 everywhere': [...depths(harmless, 5), ...checks(harmless, 3)],
    '0.015 between two ways through one server': checks(poolOf(0.015, spread, 5), 3),
    '0.03 everywhere': depths(damaged, 5),
    '0.03 past 12K': depths(damaged, 2),
    '0.03 on a cache hit, with no baseline': checks(damaged, 1),
    '0.06 on a cache hit, with no baseline': checks(poolOf(0.06, spread, 5), 1),
    '0.03 past 12K, first tokens only': depths(
      damaged.map((kls) => kls.slice(0, 1)),
      2,
    ),
  }
  for (const [name, cases] of Object.entries(conditions)) {
    let failed = 0
    for (let run = 0; run < RUNS; run++) {
      const verdicts = await Promise.all(cases.map(([pool, limit]) => fails(pool, limit)))
      if (verdicts.includes(true)) failed++
    }
    console.log(`  ${name}: ${failed} of ${RUNS} runs failed`)
  }
}
