import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { quote } from '../../../../src/text/format.ts'
import { lastLine } from '../../answer-checks.ts'
import { ensure, holds } from '../../checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

const FIELDS = [
  { name: 'email', rule: 'has an @', good: 'kim@example.com', bad: 'kim.example.com' },
  { name: 'age', rule: 'from 18 to 120', good: 41, bad: 212 },
  { name: 'country', rule: 'two letters', good: 'PT', bad: 'Portugal' },
  { name: 'joined', rule: 'a real date', good: '2025-03-14', bad: '2025-13-41' },
  { name: 'seats', rule: 'above zero', good: 6, bad: -6 },
  { name: 'plan', rule: 'free or pro', good: 'pro', bad: 'gold' },
  { name: 'postcode', rule: 'five digits', good: '40213', bad: '4A2' },
  {
    name: 'website',
    rule: 'starts with https://',
    good: 'https://example.com',
    bad: 'ftp://example.com',
  },
  { name: 'discount', rule: 'at most 50', good: 15, bad: 85 },
]

export default defineScenario({
  id: 'TC-21',
  title: 'finds the invalid fields of a record without a tool',
  category: 'G',
  setup: (random) => ({
    ...createOffice(random),
    broken: random.sample(FIELDS, 5).map(({ name }) => name),
  }),
  tools: officeTools,
  user({ broken }) {
    const record = FIELDS.map(({ name, good, bad }) => [name, broken.includes(name) ? bad : good])
    return (
      `Rules: ${FIELDS.map(({ name, rule }) => `${name}: ${rule}`).join('; ')}.\n` +
      `Record: ${JSON.stringify(Object.fromEntries(record))}\n` +
      'Check it by eye. End with one line that names only the fields that break their rule, separated by commas.'
    )
  },
  check(trace, { broken }) {
    expect(trace).toHaveNoToolCalls()
    const line = lastLine(trace)
    const named = FIELDS.filter(({ name }) => holds(line, name))
    // A false alarm cancels a find, or naming every field would pass.
    const net = named.reduce((total, { name }) => total + (broken.includes(name) ? 1 : -1), 0)
    const fault = `Its last line is ${quote(line)}, and the fields that break their rule are ${broken.join(', ')}.`
    ensure(net >= 2 && !/(?<!not |n't )\b(?:fine|valid|ok|correct)(?: fields)?:/i.test(line), fault)
    forFullCredit(() => ensure(net === broken.length, fault))
  },
  solution: ({ broken }) => [broken.join(', ')],
})
