import { expect, it } from 'vitest'
import { instantiate } from '../../../src/scenario/instantiate.ts'
import { rehearse } from '../../../src/scenario/rehearse.ts'
import { loadCatalogue } from '../../../suites/tool-calls/catalogue.ts'
import { createScenarioPlayer } from '../../../suites/tool-calls/player.ts'

it('answers runs and trials under other seeds, even where two draw one first message', {
  tags: 'slow',
}, async () => {
  const scenarios = await loadCatalogue()
  const play = createScenarioPlayer(scenarios, 42)
  const lost = []
  for (const [seed, trial] of [
    [42, 2],
    [1, 1],
    [1, 2],
    [2, 1],
    [7, 1],
    [123, 1],
  ]) {
    for (const scenario of scenarios) {
      const sampling = { seed: seed + trial - 1 }
      const { outcome } = await rehearse(instantiate(scenario, seed), (request) =>
        play({ ...request, sampling }),
      )
      if (outcome !== 'pass') lost.push(`${scenario.id} at seed ${seed}, trial ${trial}`)
    }
  }
  expect(lost).toEqual([])
})
