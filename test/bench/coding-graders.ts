// Proves every coding grader: npx tsx test/bench/coding-graders.ts [DIFFICULTY] [SEEDS] [ID...]
import { proveScenario } from '../../src/scenario/prove-scenario.ts'
import { TASKS } from '../../suites/coding/catalogue.ts'
import { toScenario } from '../../suites/coding/to-scenario.ts'

const [difficulty = '2', seeds = '3', ...ids] = process.argv.slice(2)
const session = { seed: 42, difficulty: Number(difficulty) }

for (const task of TASKS.filter(({ id }) => ids.length === 0 || ids.includes(id))) {
  try {
    const { variants, mutants } = await proveScenario(toScenario(task, session), {
      seeds: Number(seeds),
    })
    console.log(`${task.id}: ${variants} variants pass, ${mutants} mutants lose credit`)
  } catch (error) {
    console.log(String(error).slice(0, 1200))
    process.exitCode = 1
  }
}
