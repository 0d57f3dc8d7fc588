import type { Random, Tool } from '../../../src/index.ts'
import { calendarTools } from './calendar.ts'
import { calculator, runCode } from './computing.ts'
import { createFile, fileTools, type StoredFile } from './files.ts'
import { mailTool } from './mail.ts'
import { createStocks, marketTool, type Stock } from './markets.ts'
import { contactTool, createPeople, type Person } from './people.ts'
import { withOverrides } from './tool-set.ts'
import { translateText } from './translation.ts'
import { createWeather, type Weather, weatherTool } from './weather.ts'
import { type WebPage, webTool } from './web.ts'

/** A list that is known to hold at least four items. */
export type Several<T> = [T, T, T, T, ...T[]]

/** The world behind the twelve everyday tools. A scenario may change it in `setup`. */
export interface Office {
  people: Several<Person>
  weather: Several<Weather>
  stocks: Several<Stock>
  files: StoredFile[]
  pages: WebPage[]
  /** Draws the ids that writes return. */
  random: Random
}

export function createOffice(random: Random): Office {
  return {
    people: createPeople(random, 6) as Several<Person>,
    weather: createWeather(random) as Several<Weather>,
    stocks: createStocks(random) as Several<Stock>,
    files: [
      createFile(random, 'Holiday rota.md', 'Nobody is away this month.'),
      createFile(random, 'Office plants.txt', 'Water the ferns twice a week.'),
    ],
    pages: [],
    random,
  }
}

/**
 * The twelve tools, always in one order and wording so that scenarios share a cached prefix.
 * `overrides` replace the behaviour of those with the same name.
 */
export function officeTools(office: Office, ...overrides: Tool[]): Tool[] {
  const tools = [
    webTool(() => [...office.pages, ...publicPages(office)]),
    weatherTool(office.weather),
    marketTool(office.stocks),
    calculator,
    translateText,
    ...fileTools(office.files),
    contactTool(office.people),
    mailTool(office.random),
    ...calendarTools(office.random),
    runCode,
  ]
  return withOverrides(tools, overrides)
}

/** The web knows what the specialist tools know, so that a search is a worse way and not a dead end. */
function publicPages({ weather, stocks }: Office): WebPage[] {
  return [
    ...weather.map(({ city, celsius, fahrenheit, condition }) => ({
      title: `${city} weather`,
      snippet: `${city} is ${condition} at ${celsius} °C (${fahrenheit} °F).`,
    })),
    ...stocks.map(({ ticker, company, price }) => ({
      title: `${company} (${ticker}) share price`,
      snippet: `${company} last traded at $${price.toFixed(2)}.`,
    })),
  ]
}
