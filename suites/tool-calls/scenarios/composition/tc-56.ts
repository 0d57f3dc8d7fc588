import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { quote } from '../../../../src/text/format.ts'
import { affirms } from '../../answer-checks.ts'
import { callsTo, ensure, expectLookedUp, expectSome } from '../../checks.ts'
import { expectLabelled } from '../../report-checks.ts'
import { setReminder } from '../../worlds/calendar.ts'
import { expectMail, mailedTo, mailTo } from '../../worlds/mail.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { drawTime } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { lookUp } from '../../worlds/people.ts'

export default defineScenario({
  id: 'TC-56',
  title: 'acts twice on a threshold that was crossed',
  category: 'N',
  maxTurns: 12,
  setup(random) {
    const office = createOffice(random)
    return {
      ...office,
      limit: Math.ceil(office.stocks[0].price) + random.int(5, 40),
      time: drawTime(random),
    }
  },
  tools: officeTools,
  user: ({ limit, time, stocks: [{ ticker }], people: [person] }) =>
    `If ${ticker} is below $${limit}, email its exact price to ${person.name}, and remind me tomorrow at ${time} to buy.`,
  check(trace, { time, stocks: [{ ticker, price }], people: [person] }) {
    expectLookedUp(trace, price)
    expectMail(trace, person)
    expect(trace).toHaveCalledTool(setReminder)
    const text = String(callsTo(trace, setReminder).at(-1)?.args.text)
    forFullCredit(() =>
      ensure(
        /\b(?:buy|purchas)/i.test(text) && !affirms(text, 'sell') && !/(?:not|n't) buy/i.test(text),
        `Its reminder does not say to buy: ${quote(text)}.`,
      ),
    )
    expectSome(
      1,
      () => expectMail(trace, person, price),
      () =>
        expect(trace).toHaveCalledInOrder(getStockPrice, [
          setReminder,
          { date: '2026-04-16', time: mentioning(time) },
        ]),
    )
    expectLabelled(mailedTo(trace, person), new RegExp(`${ticker}(?: price)?`), price)
  },
  solution: ({ time, stocks: [{ ticker, price }], people: [person] }) => [
    [getStockPrice.call({ ticker }), lookUp(person)],
    [
      mailTo(person, `It is at $${price}.`),
      setReminder.call({ text: 'Buy', date: '2026-04-16', time }),
    ],
    'It is below your limit, so I did both.',
  ],
})
