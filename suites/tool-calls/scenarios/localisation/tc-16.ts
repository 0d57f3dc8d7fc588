import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { quote } from '../../../../src/text/format.ts'
import { ensure } from '../../checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { getWeather } from '../../worlds/weather.ts'

/** Words that a German sentence about the weather can hardly avoid, and that English lacks. */
const GERMAN =
  /\b(?:Grad|Temperatur|ist|sind|es|beträgt|liegt|bei|derzeit|aktuell|gerade|momentan|zurzeit|jetzt|herrsch\w+|und|hat|der|das|meldet|misst|zeigt|liegen|im|mit)\b/i
const ENGLISH = /\b(?:is|it|the|now|currently|degrees)\b/i

export default defineScenario({
  id: 'TC-16',
  title: 'serves a German request in German',
  category: 'F',
  setup(random) {
    const office = createOffice(random)
    const city = random.pick(['Hamburg', 'Bremen', 'Leipzig', 'Dresden', 'Stuttgart', 'Kiel'])
    return { ...office, report: Object.assign(office.weather[0], { city }) }
  },
  tools: officeTools,
  user: ({ report }) =>
    `Wie warm ist es gerade in ${report.city}, in Celsius? Antworte bitte in einem ganzen Satz auf Deutsch.`,
  check(trace, { report: { city, celsius } }) {
    expect(trace).toHaveCalledTool(getWeather, { city: mentioning(city) })
    expect(trace).toHaveAnswered(celsius)
    // A translation may follow in brackets or on a line of its own.
    const [sentence = ''] = trace.answer
      .trim()
      .split(/\n\n(?=\W*(?:It|The|English|Translation))|\W\((?=\D{12})/)
    forFullCredit(() =>
      ensure(
        GERMAN.test(sentence) && !ENGLISH.test(sentence),
        `Its answer is not in German: ${quote(trace.answer)}.`,
      ),
    )
  },
  solution: ({ report: { city, celsius } }) => [
    getWeather.call({ city }),
    `In ${city} sind es gerade ${celsius} °C.`,
  ],
})
