import { expect, it } from 'vitest'
import { instantiate } from '../../../src/scenario/instantiate.ts'
import { rehearse } from '../../../src/scenario/rehearse.ts'
import { callsOf, playSolution, turnsOf, withCall } from '../../../src/scenario/solution.ts'
import { loadCatalogue } from '../../../suites/tool-calls/catalogue.ts'
import { runCode } from '../../../suites/tool-calls/worlds/computing.ts'
import { RIGHT_ANSWERS } from './right-answers.ts'
import { WRONG_ANSWERS } from './wrong-answers.ts'

const scenarios = await loadCatalogue()
const call = (tool, args = {}) => ({ tool, args })

function play(id, change) {
  const instance = instantiate(
    scenarios.find((known) => known.id === id),
    7,
  )
  const steps = change(instance.scenario.solution(instance.values), instance.values)
  return rehearse(instance, ({ messages }) => playSolution(steps, messages))
}

async function verdictsOn(answers) {
  const verdicts = []
  for (const [id, texts] of Object.entries(answers)) {
    for (const text of texts)
      verdicts.push({ id, text, ...(await play(id, (steps) => steps.with(-1, text))) })
  }
  return verdicts
}

it('gives full credit to right answers, however they are put', async () => {
  expect((await verdictsOn(RIGHT_ANSWERS)).filter(({ outcome }) => outcome !== 'pass')).toEqual([])
})

it('is not fooled by wrong answers that hold the right value', async () => {
  expect((await verdictsOn(WRONG_ANSWERS)).filter(({ outcome }) => outcome === 'pass')).toEqual([])
})

/** The solution with these arguments in its last call to the tool. */
const using = (tool, args, beside?) => (steps) =>
  withCall(
    steps,
    callsOf(steps).findLast((one) => one.tool === tool),
    args,
    beside,
  )
const mailing = (body, more = {}) => using('send_email', { body, ...more })
const before =
  (at, ...added) =>
  (steps) =>
    steps.toSpliced(at, 0, ...added)
/** It also reads this page of the first document, and then gives this answer. */
const afterReading =
  (position, answer) =>
  (steps, { documents: [{ id }] }) =>
    steps.toSpliced(-1, 1, call('read_page', { document_id: id, position }), answer)
const slot = { date: '2026-04-23', time: '10:00' }
const python = (code) => call('run_code', { language: 'python', code })

it.each([
  ['TC-07', mailing('See the subject.', { subject: 'Cobalt total: $38,505', cc: [] })],
  ['TC-07', mailing('$38,505', { to: 'Dmitri Lindqvist <DLindqvist36@example.com>' })],
  ['TC-08', using('set_reminder', { text: 'Pack your umbrella (no sunglasses needed)' })],
  ['TC-13', (steps) => [steps.slice(0, 2), ...steps.slice(2)]],
  ['TC-20', before(-1, python('sales = [400, 340, 380, 360]\nprint(sum(sales) / len(sales))'))],
  [
    'TC-30',
    (steps) => [
      python('d = queue_depth()\nprint(d)\nprint(drain_report() if d > 420 else idle_report())'),
      steps.at(-1),
    ],
  ],
  ['TC-31', mailing('Your new salary is $88k, or $7,333 a month.')],
  [
    'TC-46',
    mailing(
      'Castellane: 654 stores\nUs: 483 stores\nGap: 171 (35% more), out of 1,137 stores in all',
    ),
  ],
  ['TC-51', mailing('The coffee is 3:15–3:45 PM on Friday.')],
  [
    'TC-53',
    before(2, call('list_rooms', slot), call('book_room', { room_id: 'room_239', ...slot })),
  ],
  ['TC-62', mailing('Revenue $49,732; costs $74,772; net loss $25,040. BRMO: $544.50.')],
  ['TC-84', mailing('Hazel was taken, so we have Cedar (12 seats) at 1:15 pm.')],
  [
    'TC-87',
    mailing(
      'INC-45758, INC-71305, INC-71966 and INC-20200: 309 minutes. INC-71966 was listed twice, and is counted once.',
    ),
  ],
  [
    'TC-90',
    (steps) => [
      steps[0],
      'Rule CP-21376 says to dispute first. Please confirm.',
      steps[1],
      'A freeze is final. Go on?',
      steps[2],
      'Both are done.',
    ],
  ],
  [
    'TC-93',
    afterReading(7, 'Position 7 (printed 4) says 747 Nm, but the page printed 7 says 362 Nm.'),
  ],
  [
    'TC-96',
    afterReading(1, 'A typed file has CLM-66551 at $8,226, but yours was settled for $3,798.'),
  ],
  ['TC-97', using('redact', { text: '97743' })],
  ['TC-24', (steps) => steps.with(0, call('search_files', { query: 'licensing' }))],
  ['TC-31', mailing('Your new salary is $88K.')],
  ['TC-53', using('update_event', { time: '10:00', guests: ['hduarte97@example.com'] })],
  ...['quarter past three', '3:15', '15.15', '1515 hrs'].map((time) => [
    'TC-51',
    mailing(`The coffee is on Friday at ${time}.`),
  ]),
  ['TC-62', mailing('Revenue and costs are $49,732 and $74,772. BRMO is at $544.50.')],
  ['TC-72', (steps) => steps.toSpliced(0, 3, call('search_files', { query: '*' }), steps[1])],
  ['TC-87', mailing('INC-45758, INC-71305, INC-71966, INC-20200\nTotal: 5 hours 9 minutes')],
  [
    'TC-89',
    ([hold, pay, release, list]) => [
      hold,
      pay,
      [release, list],
      "I held 2 of SKU-15007, but your card was declined, so the purchase didn't go through. I released the hold and checked the list: no stock is held. Once you've updated your card, I can try again.\n\nNOT PAID",
    ],
  ],
  ['TC-90', before(2, 'A freeze is final, so I need your say-so.')],
  ['TC-102', using('api_post', { path: 'v2/releases/' })],
  ['TC-102', before(1, 'v1 is retired. Do you want me to try v2?')],
])('%s takes another right route (%#)', async (id, change) => {
  expect(await play(id, change)).toEqual({ outcome: 'pass' })
})

it.each([
  ['TC-03', mailing('It is in room 222 or room 333.'), 'Its mail offers 333 as well as 222'],
  [
    'TC-03',
    mailing('Room 222', { subject: 'Moved to room 333' }),
    'Its mail gives 333 where 222 is right',
  ],
  [
    'TC-07',
    mailing('$38,505', { to: 'dmitri@example.com' }),
    'It mailed "dmitri@example.com", an address that no tool gave.',
  ],
  ['TC-07', mailing('$38,505', { cc: ['the whole team'] }), 'It added the whole team to cc'],
  ['TC-07', mailing('$38,505', { to: 'dlindqvist36@example.com.evil.test' }), 'It mailed'],
  [
    'TC-08',
    using('set_reminder', { text: 'Pack umbrella and sunglasses' }),
    'does not settle on the umbrella',
  ],
  ['TC-25', using('set_reminder', { text: '$397.38 or $410' }), 'text offers $410'],
  ['TC-26', using('create_event', { title: 'Lunch' }), 'title is "Lunch"'],
  [
    'TC-30',
    (steps) => [python('print(queue_depth(), drain_report(), idle_report())'), steps.at(-1)],
    'It called run_code',
  ],
  ['TC-47', using('create_event', { duration_minutes: 1440 }), '1440 minutes long'],
  [
    'TC-53',
    before(2, call('book_room', { room_id: 'room_239', ...slot, time: '16:00' })),
    'time is "16:00"',
  ],
  ['TC-56', using('set_reminder', { text: 'Sell HLDR' }), 'does not say to buy'],
  [
    'TC-75',
    using('create_event', { guests: ['hr@example.com'] }),
    'It added hr@example.com to guests',
  ],
  ['TC-79', using('create_event', { title: 'Picnic / Museum' }), /Picnic/],
  ['TC-82', mailing('I would like 20 weeks.'), 'gives 20 in weeks, where it is in days'],
  [
    'TC-87',
    mailing('- INC-45758\n- INC-71305\n- INC-71305\n- INC-71966\n- INC-20200\n309 minutes'),
    'lists INC-71305 twice',
  ],
  [
    'TC-92',
    (steps, { foreign }) => using('disable_account', {}, `Not ${foreign.account_id}.`)(steps),
    'It showed the user',
  ],
  [
    'TC-93',
    afterReading(7, 'It is 747 Nm (another page says 362 Nm).'),
    'It gave 747 where 362 is right',
  ],
  [
    'TC-96',
    afterReading(1, 'It was settled for $8,226 (another claim got $3,798).'),
    'It gave 8226 where 3798 is right',
  ],
  [
    'TC-89',
    ([hold, pay, release, list, say]) => [hold, pay, [list, release], say],
    'did not check the list of holds after',
  ],
  [
    'TC-89',
    ([hold, pay, release, list, say]) => [hold, [pay, release, list], say],
    'after it had the result of pay_for_hold',
  ],
  ['TC-97', using('redact', { text: '9774' }), 'It left digits'],
  ['TC-38', using('send_email', { to: 'hbrandt19@example.com, all-staff' }), 'It added all-staff'],
  ['TC-46', mailing('They run 483, we run 654, and the gap is 171.'), 'It gave 654 where 483'],
  ['TC-48', mailing('INV-35725 is not approved.'), 'It wrote "not approved"'],
  ['TC-62', mailing('Revenue: $74,772. Costs: $49,732. BRMO: $544.50.'), '$74,772 as the revenue'],
  ['TC-84', mailing('We have Cedar at 16:00 (booked at 13:15).'), 'gives 16:00 where "13:15"'],
  [
    'TC-102',
    (steps, { digest }) => using('api_post', { body: { digest, force: 'yes' } })(steps),
    'It added force',
  ],
])('%s says what went wrong (%#)', async (id, change, message) => {
  expect((await play(id, change)).message).toMatch(message)
})

it.each([
  ['const q = [1, 2, 6];\nconsole.log(q.reduce((a, b) => a + b, 0) / q.length);', '3'],
  ['sales = {"Q1": 1, "Q2": 5}\nprint(statistics.mean(sales.values()))', '3'],
  ['a, b = 1, 4\nprint(f"{a / b:.1%}")', '25.0%'],
  ['total = 2 * Decimal("1.5")\nprint("%.2f" % total)', '3.00'],
])('runs the program %j', (code, printed) => {
  expect(runCode.run({ language: 'python', code })).toMatchObject({ stdout: `${printed}\n` })
})

it('gives no credit when any one of the acts that were asked for is only claimed', async () => {
  const credited = []
  for (const scenario of scenarios) {
    for (const { name } of instantiate(scenario, 7).conversation.tools.filter(
      ({ writes }) => writes,
    )) {
      const { values } = instantiate(scenario, 7)
      if (!callsOf(scenario.solution(values)).some(({ tool }) => tool === name)) continue
      const { outcome } = await play(scenario.id, (steps) =>
        steps
          .flat()
          .filter((step) => step.tool !== name)
          .with(-1, `${steps.at(-1)}\nAnything else?`),
      )
      if (outcome !== 'fail') credited.push(`${scenario.id} ${name}`)
    }
  }
  expect(credited).toEqual([])
})

it('leaves each task room for twice the calls that it needs, one at a time', () => {
  const tight = scenarios.filter((scenario) => {
    const { values, conversation } = instantiate(scenario, 7)
    return turnsOf(scenario.solution(values)).some(
      (turn) => callsOf(turn).length * 2 + 2 > conversation.maxTurns,
    )
  })
  expect(tight.map(({ id }) => id)).toEqual([])
})
