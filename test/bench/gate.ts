import { parseArgs } from 'node:util'
import { BASELINE_TRIALS } from '../../src/run/trial-count.ts'
import { simulateManySuites, simulateUpgrades } from '../support/upgrades.ts'

// The gate's error rates over seeded, simulated upgrades.
// npx tsx test/bench/gate.ts [--upgrades N] [--scenarios N] [--trials N,N]

const { values } = parseArgs({
  options: {
    upgrades: { type: 'string', default: '1000' },
    scenarios: { type: 'string', default: '69' },
    trials: { type: 'string', default: String(BASELINE_TRIALS) },
  },
})
const percent = (share) => `${(100 * share).toFixed(2)}%`

console.log(`${values.upgrades} simulated upgrades of ${values.scenarios} scenarios`)
for (const trials of values.trials.split(',').map(Number)) {
  const size = Number(values.scenarios)
  const rates = await simulateUpgrades(Number(values.upgrades), { size, trials })
  const rows = [
    ['false alarms', percent(rates.falseAlarms), rates.falseAlarms <= 0.01],
    ['one broken scenario caught', percent(rates.oneCaught), rates.oneCaught >= 0.99],
    ['and named alone', percent(rates.oneNamedAlone), rates.oneNamedAlone >= 0.99],
    ['15% more failures caught', percent(rates.spreadCaught), rates.spreadCaught >= 0.95],
    ['cost when unchanged', `${rates.cost.toFixed(3)}×`, rates.cost <= 1.5],
    ['at its worst', `${rates.worstCost.toFixed(3)}×`, rates.worstCost <= 1.5],
  ]
  console.log(`\n${trials} baseline trials`)
  for (const [name, figure, met] of rows) {
    console.log(`  ${name.padEnd(28)}${figure.padStart(8)}${met ? '' : '  misses its target'}`)
    if (!met && trials === BASELINE_TRIALS) process.exitCode = 1
  }
}

const alarms = await simulateManySuites(Number(values.upgrades))
console.log(`\nfalse alarms over seven suites together: ${percent(alarms)}`)
if (alarms > 0.01) process.exitCode = 1
