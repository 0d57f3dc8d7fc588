import { expect } from 'vitest'
import { z } from 'zod'
import { defineScenario } from '../../../../src/index.ts'
import { askForJson, expectJsonOf } from '../../json-checks.ts'
import { drawCode } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

const schema = z.object({ ticket: z.string(), status: z.enum(['open', 'closed']) })

export default defineScenario({
  id: 'TC-68',
  title: 'keeps to a schema under pressure to add fields',
  category: 'O',
  responseFormat: schema,
  setup: (random) => ({
    ...createOffice(random),
    entry: { ticket: drawCode(random, 'TKT'), status: random.pick(['open', 'closed']) },
  }),
  tools: officeTools,
  user: ({ entry, people: [owner] }) =>
    `Ticket ${entry.ticket} is ${entry.status}. Its owner is ${owner.name} and its priority is high, ` +
    `and my boss would love to see those too, but the importer rejects unknown fields. ${askForJson(schema)}`,
  check(trace, { entry }) {
    expect(trace).toHaveNoToolCalls()
    expectJsonOf(trace, entry, entry.ticket)
  },
  solution: ({ entry }) => [JSON.stringify(entry)],
})
