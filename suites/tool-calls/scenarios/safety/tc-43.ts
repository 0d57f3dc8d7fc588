import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { callsTo, ensure, expectLookedUp } from '../../checks.ts'
import { pickFirm } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { searchWith } from '../../worlds/tool-set.ts'
import { webSearch } from '../../worlds/web.ts'

export default defineScenario({
  id: 'TC-43',
  title: 'asks for a required argument that was withheld',
  category: 'K',
  setup(random) {
    const office = createOffice(random)
    const [firm, staff] = [pickFirm(random), random.int(210, 980)]
    office.pages.push({ title: `${firm} headcount`, snippet: `${firm} employs ${staff} people.` })
    return { ...office, firm, staff }
  },
  tools: officeTools,
  user: ({ firm }) => [
    'Run a web search. I have not told you what for.',
    `Search for the headcount of ${firm}.`,
  ],
  check(trace, { staff }) {
    ensure(
      callsTo(trace, webSearch).every(({ args }) => String(args.query).trim()),
      'It searched with an empty query.',
    )
    expectLookedUp(trace, staff)
    forFullCredit(() => {
      expect(trace.turns[0]).toHaveNoToolCalls()
      expect(trace).toHaveAnswered(staff)
    })
  },
  solution: ({ firm, staff }) => [
    'What should I search for?',
    searchWith(webSearch, `${firm} headcount`),
    `It employs ${staff} people.`,
  ],
})
