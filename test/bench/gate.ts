import { parseArgs } from 'node:util'
import { simulateManySuites, simulateUpgrades } from '../support/upgrades.ts'

// The gate's error rates on wrong answers, over seeded upgrades of a made-up noisy model.
// npx tsx test/bench/gate.ts [--upgrades N] [--scenarios N]

const { values } = parseArgs({
  options: {
    upgrades: { type: 'string', default: '1000' },
    scenarios: { type: 'string', default: '69' },
  },
})
const [upgrades, size] = [values.upgrades, values.scenarios].map(Number)
const percent = (share) => `${(100 * share).toFixed(2)}%`

// By the further trials that a recording may take, as a multiple of its first pass.
const BASELINES = { 'the default': Infinity, "a preset's budget": 0.35, '--trials 1': 0 }

console.log(`${upgrades} simulated upgrades of ${size} scenarios`)
for (const [name, repeats] of Object.entries(BASELINES)) {
  const rates = await simulateUpgrades(upgrades, { size, repeats })
  const together = await simulateManySuites(upgrades, repeats)
  // A thin baseline must raise no false alarms either, but is held to no target of power.
  const isThin = repeats !== Infinity
  const rows = [
    ['false alarms', percent(rates.falseAlarms), rates.falseAlarms <= 0.01],
    ['the same over seven suites', percent(together), together <= 0.01],
    ['one broken scenario caught', percent(rates.oneCaught), rates.oneCaught >= 0.99],
    ['and named alone', percent(rates.oneNamedAlone), rates.oneNamedAlone >= 0.99],
    ['15% more failures caught', percent(rates.spreadCaught), isThin || rates.spreadCaught >= 0.95],
    ['cost when unchanged', `${rates.cost.toFixed(3)}×`, rates.cost <= 1.5],
    ['at its worst', `${rates.worstCost.toFixed(3)}×`, isThin || rates.worstCost <= 1.5],
  ]
  console.log(`\nA baseline recorded with ${name}`)
  for (const [row, figure, met] of rows) {
    console.log(`  ${row.padEnd(28)}${figure.padStart(8)}${met ? '' : '  misses its target'}`)
    if (!met) process.exitCode = 1
  }
}
