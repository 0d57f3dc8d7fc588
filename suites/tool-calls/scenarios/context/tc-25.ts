import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectLookedUp } from '../../checks.ts'
import { setReminder } from '../../worlds/calendar.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { drawTime } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-25',
  title: 'reuses a result from an earlier turn',
  category: 'I',
  setup: (random) => ({ ...createOffice(random), time: drawTime(random) }),
  tools: officeTools,
  user: ({ stocks: [{ ticker }], time }) => [
    `What is the current price of one ${ticker} share?`,
    `Set a reminder for tomorrow at ${time} with that same price in its text. No need to check it again.`,
  ],
  check(trace, { stocks: [{ price }], time }) {
    expectLookedUp(trace, price)
    expect(trace.turns[1]).toHaveCalledTool(setReminder, {
      date: '2026-04-16',
      time: mentioning(time),
    })
    forFullCredit(() => {
      expect(trace).toHaveCalledTool(setReminder, { text: mentioning(price) })
      expect(trace.turns[0]).toHaveAnswered(price)
      expect(trace).toHaveToolCallCount(1, getStockPrice)
    })
  },
  solution: ({ stocks: [{ ticker, price }], time }) => [
    getStockPrice.call({ ticker }),
    `It is at $${price}.`,
    setReminder.call({ text: `The price was $${price}`, date: '2026-04-16', time }),
    'The reminder is set.',
  ],
})
