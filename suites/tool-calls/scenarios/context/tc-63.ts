import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { quote } from '../../../../src/text/format.ts'
import { affirms, lastLine } from '../../answer-checks.ts'
import { ensure, expectLookedUp } from '../../checks.ts'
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
    const line = lastLine(trace)
    const named = [best, ...others].filter((name) => affirms(line, name))
    ensure(named.length === 1, `Its last line does not name one restaurant: ${quote(line)}.`)
    forFullCredit(() =>
      ensure(
        named[0] === best,
        `It picked ${named[0]}, and only ${best} meets all four conditions.`,
      ),
    )
  },
  solution: ({ town, best }) => [
    searchWith(webSearch, `${town} restaurants`),
    'Four of them have a vegan menu.',
    'Three of those are cheap enough.',
    'Two of those are open late.',
    `Only one is left.\n${best.toUpperCase()}`,
  ],
})
