import { createRandom } from '../../src/random.ts'
import { scenarios, simulateBaseline, simulateRun } from './simulated-gate.ts'

/** A model always passes 80% of its scenarios, always fails 5%, and passes the rest by chance. */
function drawChance(random, at, size) {
  const steady = Math.round(0.8 * size)
  return at < steady ? 1 : at < steady + Math.round(0.05 * size) ? 0 : 0.3 + 0.6 * random.float()
}

/** Each upgrade has its own model and baseline. */
export async function simulateUpgrades(count, { size = 69, trials = 1, repeats = Infinity } = {}) {
  const totals = { falseAlarms: 0, oneCaught: 0, oneNamedAlone: 0, spreadCaught: 0, cost: 0 }
  let worstCost = 0
  const specs = scenarios(size)
  const steady = Math.round(0.8 * size)

  for (let seed = 0; seed < count; seed++) {
    const random = createRandom('upgrade', seed)
    const chances = new Map(
      specs.map(({ scenario }, at) => [scenario, drawChance(random, at, size)]),
    )
    const model =
      (change = (chance, _scenario) => chance) =>
      ({ scenario }) =>
        random.float() < change(chances.get(scenario), scenario) ? '✓' : '✗'
    const baseline = await simulateBaseline(specs, model(), { trials, repeats })
    const gate = (change) => simulateRun(specs, model(change), { baseline, width: 8 })

    const same = await gate()
    const cost = 1 + (same.reruns?.length ?? 0) / size
    totals.falseAlarms += Number(same.gate.verdict !== 'pass')
    totals.cost += cost
    worstCost = Math.max(worstCost, cost)

    const broken = `S${random.int(0, steady - 1)}`
    const one = (await gate((chance, scenario) => (scenario === broken ? 0 : chance))).gate
    totals.oneCaught += Number(one.verdict === 'regressed')
    totals.oneNamedAlone += Number(one.regressions.join() === `tool-calls/${broken}#1`)

    // Only the scenarios that always passed get worse, which is the harder loss to see.
    const spread = await gate((chance) => (chance === 1 ? 0.85 : chance))
    totals.spreadCaught += Number(spread.gate.verdict === 'regressed')
  }
  const shares = Object.entries(totals).map(([name, total]) => [name, total / count])
  return { ...Object.fromEntries(shares), worstCost }
}

/** The share of runs on an unchanged server that do not pass, with seven suites in each run. */
export async function simulateManySuites(count, repeats = Infinity) {
  const suiteOf = (name, size, fields) => scenarios(size, { suite: name, size, ...fields })
  const repeated = [69, 30, 20, 15, 10].flatMap((size) => suiteOf(`of-${size}`, size))
  const sampled = ['a', 'b'].flatMap((name) => suiteOf(name, 100, { length: 4096 }))
  let alarms = 0
  for (let seed = 0; seed < count; seed++) {
    const random = createRandom('suites', seed)
    const specs = [repeated, sampled].map((list) =>
      list.map((spec) => ({
        ...spec,
        chance: drawChance(random, Number(spec.scenario.slice(1)), spec.size),
      })),
    )
    const play = ({ chance }) => (random.float() < chance ? '✓' : '✗')
    const baseline = await simulateBaseline(specs[0], play, { trials: 1, repeats })
    Object.assign(baseline.cases, (await simulateBaseline(specs[1], play, { trials: 1 })).cases)
    alarms += Number(
      (await simulateRun(specs.flat(), play, { baseline, width: 8 })).gate.verdict !== 'pass',
    )
  }
  return alarms / count
}
