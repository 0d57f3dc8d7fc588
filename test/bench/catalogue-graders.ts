// Proves every built-in grader over 20 seeds, and scores models that do no work:
//   npx tsx test/bench/catalogue-graders.ts
import { proveScenario } from '../../src/index.ts'
import { loadCatalogue } from '../../suites/tool-calls/catalogue.ts'
import { LAZY_MODELS, scoreOfModel } from '../suites/tool-calls/lazy-models.ts'

const SEEDS = 20
const scenarios = await loadCatalogue()
const total = { proven: 0, variants: 0, mutants: 0 }
for (const scenario of scenarios) {
  try {
    const { variants, mutants } = await proveScenario(scenario, { seeds: SEEDS })
    total.proven++
    total.variants += variants
    total.mutants += mutants
  } catch (error) {
    console.log(error.message)
    process.exitCode = 1
  }
}
console.log(
  `${total.proven} of ${scenarios.length} graders proven over ${SEEDS} seeds: ` +
    `${total.variants} variants passed and ${total.mutants} mutants lost credit`,
)

for (const model of LAZY_MODELS) {
  let best = 0
  for (let seed = 1; seed <= SEEDS; seed++) {
    best = Math.max(best, await scoreOfModel(model, scenarios, seed))
  }
  console.log(`a model that ${model.name}: at most ${best.toFixed(1)} (limit ${model.limit})`)
  if (best > model.limit) process.exitCode = 1
}
