import { expect, it } from 'vitest'
import { z } from 'zod'
import { defineScenario, defineTool, proveScenario } from '../../src/index.ts'

const tool = (name, shape, writes) =>
  defineTool({ name, description: name, parameters: z.object(shape), writes })
const [find, whoami] = [tool('find', { query: z.string() }), tool('whoami', {})]
const refund = tool('refund', { cents: z.int() }, true)

const CHECKS = {
  whoami: (trace) => expect(trace).toHaveCalledTool(whoami),
  order: (trace) => expect(trace).toHaveCalledInOrder(find, refund),
  cents: (trace, { cents }) => expect(trace).toHaveCalledTool(refund, { cents }),
  answer: (trace, { receipt }) => expect(trace).toHaveAnswered(receipt),
}

const prove = (changes = {}) =>
  proveScenario(
    defineScenario({
      id: 'refund',
      title: 'refunds',
      setup: (random) => ({ cents: random.int(100, 900), receipt: random.int(1000, 9000) }),
      tools: ({ cents, receipt }) => [find.returns({ cents }), whoami, refund.returns({ receipt })],
      user: () => 'Refund my order.',
      check(trace, values) {
        for (const check of Object.values({ ...CHECKS, ...changes })) check?.(trace, values)
      },
      solution: ({ cents, receipt }) => [
        [find.call({ query: 'order' }, { free: ['query'] }), whoami.call({})],
        refund.call({ cents }),
        `Your receipt is ${receipt}.`,
      ],
    }),
    { seeds: 2 },
  )

it('proves a sound grader, and says how much it tried', async () => {
  expect(await prove()).toEqual({ variants: 8, mutants: 16 })
})

it.each([
  ['whoami', 'step 1, whoami: dropped'],
  ['order', 'steps 1 and 2 swapped'],
  ['cents', 'step 2, refund: cents changed'],
  ['answer', 'step 3: answered "Your receipt is'],
])('finds the mutant that lives when the %s check is missing', async (name, mutant) => {
  await expect(prove({ [name]: undefined })).rejects.toThrow(`a mutant kept full credit: ${mutant}`)
})

it.each([
  ['independent calls reversed', (trace) => expect(trace.calls[0]?.name).toBe('find')],
  ['free arguments reworded', (trace) => expect(trace).toHaveCalledTool(find, { query: 'order' })],
  ['answers reworded', (trace) => expect(trace.answer).toMatch(/^Your/)],
  ['the solution', (trace) => expect(trace).toHaveNoToolCalls()],
])('finds a grader too strict for %s', async (variant, strict) => {
  await expect(prove({ strict })).rejects.toThrow(`${variant} lost credit`)
})

it('reports a grader that crashes on a wrong trace', async () => {
  const whoami = (trace) => expect(trace.calls[2].name).toBeTruthy()
  await expect(prove({ whoami })).rejects.toThrow(
    "the scenario's own code threw (step 1, find: dropped)",
  )
})
