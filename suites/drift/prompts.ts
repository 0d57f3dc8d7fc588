import type { Message } from '../../src/client/types.ts'
import { createRandom, type Random } from '../../src/random.ts'

const words = (text: string): string[] => text.split(', ')
const PEOPLE = words('Mara, Tobias, Ines, Kofi, Yuki, Pavel, Leila, Oscar, Nadia, Hugo, Priya, Sam')
const THINGS = words('lantern, violin, compass, kettle, ladder, saddle, mirror, anchor, drum, map')
const PLACES = words(
  'mill, harbour, orchard, tower, market, quarry, chapel, bridge, cellar, forest',
)
const TRAITS = words('rusty, stolen, tiny, golden, cracked, heavy, borrowed, ancient, wet, painted')
const FIELDS = words('price, weight, owner, count, label, depth, colour, score, width, year')

/** What one question is about: a line of the notes, and a field of their code. */
interface Subject {
  person: string
  other: string
  thing: string
  place: string
  field: string
  random: Random
}

type WriteQuestion = (subject: Subject) => string

// Each leaves the model a choice from its first token on: a certain token stays certain under damage.
const PROSE: WriteQuestion[] = [
  ({ person }) => `Write a line of a poem about what ${person} hid.`,
  ({ thing }) => `Begin a story about whoever hid the ${thing}.`,
  ({ place }) => `Describe what lies in the ${place}, as a pirate would.`,
  ({ person, other }) => `What might ${person} whisper to ${other}? Give only the words.`,
  ({ thing }) => `Write a headline about where the ${thing} was found.`,
  ({ person }) => `Write the first line of ${person}'s diary.`,
]
const CODE: WriteQuestion[] = [
  ({ field }) => `Write one line of Python that uses the ${field} of a crate. No Markdown.`,
  ({ place }) => `Write a shell command to find what is in the ${place}. No Markdown.`,
  ({ person }) => `Give a JSON object, on one line, for what ${person} hid.`,
  ({ field }) => `Suggest five variable names for a crate's ${field}, with commas.`,
  ({ thing }) => `Finish this line: const ${thing} = crates.`,
  ({ field }) => `Finish this SQL: SELECT ${field} FROM crates WHERE`,
]
const SCRIPTS: WriteQuestion[] = [
  ({ person }) => `写一句关于${person}的诗。`,
  ({ person }) => `Где был ${person} и зачем?`,
  ({ person }) => `${person}の秘密は何？`,
  ({ person }) => `ماذا أخفى ${person}؟`,
  ({ person }) => `${person} कहाँ है?`,
  ({ person }) => `Τι έκρυψε ο ${person};`,
]
const CHOICES: WriteQuestion[] = [
  () => 'List the hidden things in a random order, with commas and nothing else.',
  ({ person }) => `Who should ${person} trust? Start with the name, then say why.`,
  ({ random }) => `Give ${random.int(4, 9)} random numbers from the notes, and nothing else.`,
  ({ thing }) => `Give six adjectives for the ${thing}, and nothing else.`,
  ({ place }) => `From the ${place}, where next? Start with the place, then say why.`,
  ({ other }) => `Invent three nicknames for ${other}, and nothing else.`,
]

/** Any four in a row hold one of each kind. */
const QUESTIONS = PROSE.flatMap((_, at) =>
  [PROSE, CODE, SCRIPTS, CHOICES].flatMap((kind) => kind[at] ?? []),
)

export const PROMPT_COUNT = QUESTIONS.length

export interface Prompts {
  /** Opens every prompt. The questions are about it, so a deep one depends on text far back. */
  notes: Message
  /** `set` names a series of questions, such as those of one depth. */
  question(set: string, index: number): Message
}

export function createPrompts(seed: number): Prompts {
  const random = createRandom(seed, 'drift', 'notes')
  const [people = [], things = [], places = [], traits = [], fields = []] = [
    PEOPLE,
    THINGS,
    PLACES,
    TRAITS,
    FIELDS,
  ].map((list) => random.sample(list, 4))
  const lines = people.map(
    (person, at) =>
      `${person} hid a ${traits[at]} ${things[at]} in the ${places[at]} on day ${random.int(10, 99)}.`,
  )
  const code = `crates = [{${fields.map((field) => `"${field}": ${random.int(10, 99)}`).join(', ')}}]`

  return {
    notes: { role: 'system', content: ['Notes for later:', ...lines, code].join('\n') },
    question(set, index) {
      const random = createRandom(seed, 'drift', set, index)
      const [person = '', other = ''] = random.sample(people, 2)
      const [thing = '', place = '', field = ''] = [things, places, fields].map(random.pick)
      const ask = QUESTIONS[index % PROMPT_COUNT] as WriteQuestion
      return { role: 'user', content: ask({ person, other, thing, place, field, random }) }
    },
  }
}
