import { digest } from '../../src/digest.ts'
import { createRandom, type Random } from '../../src/random.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext, Player, Suite } from '../../src/run/suite.ts'
import { HASHED_VERSION } from '../graded/dataset.ts'
import { ADJECTIVES, NOUNS } from '../graded/words.ts'
import { askAboutPages, BE_BRIEF, showPages } from './ask.ts'
import { printPage, readPage } from './page.ts'

/** Rises whenever the pages, the questions or the grader change. */
const VERSION = 1
const PAGES = 5
const QUESTIONS_A_PAGE = 2

const FIELDS: Record<string, (random: Random) => string> = {
  number: (random) => String(random.int(100_000, 999_999)),
  date: (random) => `${random.int(1990, 2030)}-${random.int(10, 12)}-${random.int(10, 28)}`,
  seller: (random) => `${random.pick(ADJECTIVES)} ${random.pick(NOUNS)} ltd`,
  buyer: (random) => `${random.pick(NOUNS)} and sons`,
  item: (random) => `${random.pick(ADJECTIVES)} ${random.pick(NOUNS)}`,
  total: (random) => `${random.int(100, 9999)}.${random.int(10, 99)}`,
}

/** A few printed invoices: enough to show that images reach the model, not to rank models. */
export const generated: Suite = {
  plan,
  describeData: async ({ settings: { seed } }) => ({
    label: `tool-eval's own smoke-test pages from seed ${seed}, not the published dataset`,
    hash: digest(['docvqa', HASHED_VERSION, seed]),
  }),
  createPlayer: async () => solve,
}

async function plan({ settings: { seed } }: PlanContext): Promise<CaseSpec[]> {
  return Array.from({ length: PAGES }, (_, index) => {
    const page = `invoice-${index + 1}`
    const random = createRandom(seed, 'docvqa', page)
    const fields = Object.entries(FIELDS).map(([name, draw]) => ({ name, value: draw(random) }))
    const lines = ['invoice', '', ...fields.map(({ name, value }) => `${name}: ${value}`)]
    return random.sample(fields, QUESTIONS_A_PAGE).map(({ name, value }): CaseSpec => {
      const title = `What does this invoice give as its ${name}?`
      return {
        scenario: `${page}:${name}`,
        title,
        cluster: page,
        revision: digest([VERSION, seed]),
        run: (context) =>
          askAboutPages(context, async () => {
            const url = printPage(lines.map((line) => line.toUpperCase()))
            return { messages: showPages([url], title + BE_BRIEF), gold: [value] }
          }),
      }
    })
  }).flat()
}

/** Answers a question about a generated page from its pixels. */
const solve: Player = ({ messages }) => {
  const parts = messages.at(-1)?.content
  if (!Array.isArray(parts)) return undefined
  const text = parts.map((part) => (part.type === 'text' ? part.text : '')).join('')
  const name = /What does this invoice give as its (\w+)\?/.exec(text)?.[1]
  const image = parts.find((part) => part.type === 'image')
  if (!name || !image) return undefined
  const label = `${name.toUpperCase()}: `
  const line = readPage(image.url).find((printed) => printed.startsWith(label))
  return { content: line?.slice(label.length) ?? 'The page does not say.' }
}
