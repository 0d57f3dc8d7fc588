import { createRandom } from '../../src/random.ts'
import { BASELINE_TRIALS } from '../../src/run/trial-count.ts'
import { scenarios, simulateBaseline, simulateRun } from './simulated-gate.ts'

/**
 * Simulates upgrades of a model that always passes 80% of its scenarios, always fails 5%, and passes
 * each of the rest with a chance from 0.3 to 0.9. Each upgrade has its own model and baseline.
 */
export async function simulateUpgrades(count, { size = 69, trials = BASELINE_TRIALS } = {}) {
  const totals = { falseAlarms: 0, oneCaught: 0, oneNamedAlone: 0, spreadCaught: 0, cost: 0 }
  let worstCost = 0
  const specs = scenarios(size)
  const steady = Math.round(0.8 * size)
  const failing = Math.round(0.05 * size)

  for (let seed = 0; seed < count; seed++) {
    const random = createRandom('upgrade', seed)
    const chances = new Map(
      specs.map(({ scenario }, at) => [
        scenario,
        at < steady ? 1 : at < steady + failing ? 0 : 0.3 + 0.6 * random.float(),
      ]),
    )
    const model =
      (change = (chance, _scenario) => chance) =>
      ({ scenario }) =>
        random.float() < change(chances.get(scenario), scenario) ? '✓' : '✗'
    const baseline = await simulateBaseline(specs, model(), { trials })
    const gate = (change) => simulateRun(specs, model(change), { baseline })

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
