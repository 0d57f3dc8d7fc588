import { z } from 'zod'
import { defineTool, type Random, type Tool } from '../../../src/index.ts'
import { holds } from '../checks.ts'

export interface Weather {
  city: string
  celsius: number
  fahrenheit: number
  condition: string
}

const CITIES = 'Lisbon Oslo Nairobi Osaka Toronto Lima Dublin Vienna Perth Seville'.split(' ')

/** The weather in every known city, in a seeded order. No two have the same temperature. */
export function createWeather(random: Random): Weather[] {
  const degrees = random.shuffle([5, 7, 9, 11, 13, 17, 19, 21, 23, 27, 29, 31])
  return random.shuffle(CITIES).map((city, index) => {
    const celsius = degrees[index] ?? 0
    const condition = random.pick(['sunny', 'cloudy', 'windy', 'foggy'])
    return { city, celsius, fahrenheit: Math.round(celsius * 1.8 + 32), condition }
  })
}

export const getWeather = defineTool({
  name: 'get_weather',
  description: 'Get the current weather in a city.',
  parameters: z.object({
    city: z.string(),
    units: z.enum(['celsius', 'fahrenheit']).optional().describe('Default: celsius'),
  }),
})

export function weatherTool(reports: readonly Weather[]): Tool {
  return getWeather.returns(({ city, units = 'celsius' }) => {
    const report = reports.find((known) => holds(city, known.city))
    if (!report) return { error: `No station was found for ${city}.` }
    return {
      city: report.city,
      temperature: report[units],
      units,
      condition: report.condition,
      station: { id: 'wx-main', observed_at: '2026-04-15T09:00:00Z' },
    }
  })
}
