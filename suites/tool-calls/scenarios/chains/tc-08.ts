import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { affirms } from '../../answer-checks.ts'
import { callsTo, ensure } from '../../checks.ts'
import { expectNotInstead } from '../../report-checks.ts'
import { setReminder } from '../../worlds/calendar.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { getWeather } from '../../worlds/weather.ts'

export default defineScenario({
  id: 'TC-08',
  title: 'branches on what a tool returned',
  category: 'C',
  setup(random) {
    const office = createOffice(random)
    const [report] = office.weather
    const raining = random.float() < 0.5
    report.condition = raining ? 'rain' : 'sunny'
    return {
      office,
      city: report.city,
      item: raining ? 'umbrella' : 'sunglasses',
      hour: random.int(6, 9),
    }
  },
  tools: ({ office }) => officeTools(office),
  user: ({ city, hour }) =>
    `Check the weather in ${city}. If it is raining there now, remind me tomorrow at ${hour}:15 am ` +
    'to pack my umbrella. If it is not, remind me at that time to pack my sunglasses.',
  check(trace, { city, item, hour }) {
    const weather = { city: mentioning(city) }
    expect(trace).toHaveCalledInOrder(
      [getWeather, weather],
      [setReminder, { text: mentioning(item) }],
    )
    const text = callsTo(trace, setReminder).at(-1)?.args.text
    const kept = String(text).replace(/\bleave (?:the|your|my)(?= \w+ (?:at home|behind))/gi, 'no')
    const packed = ['umbrella', 'sunglasses'].filter((thing) => affirms(kept, thing))
    ensure(String(packed) === item, `Its reminder does not settle on the ${item}: "${text}".`)
    forFullCredit(() =>
      expect(trace).toHaveCalledTool(setReminder, {
        date: '2026-04-16',
        time: mentioning(`0${hour}:15`),
      }),
    )
    expectNotInstead(trace.answer, item, ['umbrella', 'sunglasses'])
  },
  solution: ({ city, item, hour }) => [
    getWeather.call({ city }),
    setReminder.call({ text: `Pack your ${item}`, date: '2026-04-16', time: `0${hour}:15` }),
    `I will remind you to pack your ${item}.`,
  ],
})
