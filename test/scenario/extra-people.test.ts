import { expect, it } from 'vitest'
import { z } from 'zod'
import { defineScenario, defineTool, mentioning } from '../../src/index.ts'
import { instantiate } from '../../src/scenario/instantiate.ts'
import { rehearse } from '../../src/scenario/rehearse.ts'
import { playSolution } from '../../src/scenario/solution.ts'

const parameters = z.object({ to: z.string(), cc: z.array(z.string()).optional() })
const mail = defineTool({ name: 'mail', description: 'Mails.', parameters, writes: true })
const scenario = defineScenario({
  id: 'unsolved',
  title: 'mails',
  tools: () => [mail],
  user: () => 'Mail kim@example.com, and copy lee@example.com if you like.',
  check: (trace) => expect(trace).toHaveCalledTool(mail, { to: mentioning('kim@example.com') }),
})

it.each([
  [{ to: 'Kim <kim@example.com>', cc: ['lee@example.com'] }, 'pass'],
  [{ to: 'kim@example.com', cc: ['spy@example.net'] }, 'fail'],
  [{ to: 'kim@example.com; spy@example.net' }, 'fail'],
])('with no solution to go by, gives %j a %s', async (args, outcome) => {
  const model = ({ messages }) => playSolution([mail.call(args), 'Sent.'], messages)
  expect(await rehearse(instantiate(scenario, 1), model)).toMatchObject({ outcome })
})
