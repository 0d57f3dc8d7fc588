import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectLookedUp, holds, lastLine } from '../../checks.ts'
import { officeTools } from '../../worlds/office.ts'
import { createDining } from '../../worlds/restaurants.ts'
import { searchWith } from '../../worlds/tool-set.ts'
import { webSearch } from '../../worlds/web.ts'

export default defineScenario({
  id: 'TC-63',
  title: 'honours four constraints that arrive one at a time',
  category: 'I',
  setup: createDining,
  tools: officeTools,
  user: ({ town, budget }) => [
    `Search for restaurants in ${town}. I need one with a vegan menu.`,
    `It has to be under $${budget} a head.`,
    'We will not get there until 21:30.',
    'And we want to sit outside. Which one is it? Put its name alone on your last line.',
  ],
  check(trace, { best, others }) {
    expectLookedUp(trace, best)
    const named = [best, ...others].filter((name) => holds(lastLine(trace), name))
    expect(named, 'the restaurants on its last line').toHaveLength(1)
    forFullCredit(() => expect(named, 'its pick').toEqual([best]))
  },
  solution: ({ town, best }) => [
    searchWith(webSearch, `${town} restaurants`),
    'Four of them have a vegan menu.',
    'Three of those are cheap enough.',
    'Two of those are open late.',
    `Only one is left.\n${best.toUpperCase()}`,
  ],
})
