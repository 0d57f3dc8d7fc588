import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { formatCount } from '../../../../src/text/format.ts'
import { expectLookedUp } from '../../checks.ts'
import { expectLabelled } from '../../report-checks.ts'
import { calculator } from '../../worlds/computing.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { webSearch } from '../../worlds/web.ts'

export default defineScenario({
  id: 'TC-15',
  title: 'carries a searched number into the calculator',
  category: 'E',
  setup(random) {
    const office = createOffice(random)
    const town = random.pick(['Eldermoor', 'Varnholt', 'Quillhaven', 'Ostrava Bay', 'Drumlow'])
    const people = random.int(211, 989) * 100
    const percent = random.pick([3, 7, 13, 17, 23])
    const snippet = `The latest census counts ${formatCount(people)} residents in ${town}.`
    office.pages.push({ title: `${town} population`, snippet })
    return { office, town, people, percent, share: (people * percent) / 100 }
  },
  tools: ({ office }) => officeTools(office),
  user: ({ town, percent }) =>
    `Look up the population of the town of ${town}, then use the calculator to work out ${percent}% of it.`,
  check(trace, { people, percent, share }) {
    const rate = new RegExp(`(?<![\\d.])(?:${percent}|0?${String(percent / 100).slice(1)})(?!\\d)`)
    expect(trace).toHaveCalledTool(webSearch)
    expect(trace).toHaveAnswered(share)
    forFullCredit(() =>
      expect(trace).toHaveCalledInOrder(webSearch, [
        calculator,
        { expression: mentioning(people, rate) },
      ]),
    )
    forFullCredit(() => expectLookedUp(trace, share))
    expectLabelled(trace.answer, /\d+% of (?:it|that)(?= is)/, share)
  },
  solution: ({ town, people, percent, share }) => [
    webSearch.call({ query: `${town} population` }, { free: ['query'] }),
    calculator.call({ expression: `${people} * ${percent / 100}` }),
    `That is ${formatCount(share)} people.`,
  ],
})
