import type { Message } from '../../src/client/types.ts'
import { digest } from '../../src/digest.ts'
import { createRandom, type Random } from '../../src/random.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext, Suite } from '../../src/run/suite.ts'
import { askGenerated } from '../graded/ask-generated.ts'
import { type GradedQuestion, HASHED_VERSION } from '../graded/dataset.ts'
import { gridOf } from '../graded/grid.ts'
import { ADJECTIVES, fillWith, NOUNS, scatter, spell } from '../graded/words.ts'
import type { MrcrSettings } from './definition.ts'
import { graderFor, revisionWith } from './grade.ts'
import { solve } from './solve.ts'

/** Rises whenever the wording, the word lists or the grader change. */
const VERSION = 1
const DEFAULT_SAMPLES = 10
const TASKS = ['2needle', '4needle', '8needle']

const KINDS = ['poem', 'riddle', 'story', 'letter', 'song', 'diary entry']
const VERBS = 'met followed carried painted watched passed greeted lost found mended'.split(' ')
const PLACES = 'beside under behind near above beyond inside past'.split(' ')
const PREFIX = Array<string>(10).fill('ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnpqrstuvwxyz23456789')
const ORDINALS = ['1st', '2nd', '3rd', '4th', '5th', '6th', '7th', '8th']
const SENTENCES = 6

export const generated: Suite<MrcrSettings> = {
  plan,
  describeData: async ({ settings: { seed } }) => ({
    label: `tool-eval's own MRCR-style conversations from seed ${seed}, not the published dataset`,
    hash: digest(['mrcr', HASHED_VERSION, seed]),
  }),
  createPlayer: async () => solve,
}

async function plan(context: PlanContext<MrcrSettings>): Promise<CaseSpec<MrcrSettings>[]> {
  const { seed, mrcrTrim } = context.settings
  return gridOf(context, TASKS, DEFAULT_SAMPLES).map(({ scenario, task, length, sample }) => ({
    scenario,
    length,
    category: task,
    title: 'repeats the right piece of a generated conversation',
    revision: revisionWith(digest([VERSION, seed]), mrcrTrim),
    run: (running) =>
      askGenerated(running, {
        ...graderFor(running),
        length,
        sample,
        kind: { name: `${task} ${seed}`, sample: 1 },
        build(sample, characters) {
          const random = createRandom(seed, 'mrcr', task, length, sample)
          return converse(random, Number.parseInt(task, 10), characters)
        },
      }),
  }))
}

/** One request comes up `needles` times, among others that share its kind or its subject. */
function converse(random: Random, needles: number, characters: number): GradedQuestion {
  const subjects = random.sample(NOUNS, 8)
  const [kind, subject] = [random.pick(KINDS), random.pick(subjects)]
  const prefix = spell(random, PREFIX)
  const wanted = random.int(0, needles - 1)
  // An exchange is its request and its piece, with a tab between them.
  const exchange = (kind: string, subject: string): string =>
    `Write a ${kind} about the ${subject}.\t${write(random, subject)}`
  const decoy = (): string => {
    const [otherKind, otherSubject] = [random.pick(KINDS), random.pick(subjects)]
    const same = otherKind === kind && otherSubject === subject
    return same ? decoy() : exchange(otherKind, otherSubject)
  }
  const own = Array.from({ length: needles }, () => exchange(kind, subject))
  const others = fillWith(characters, decoy).filter((text) => text.includes('\t'))
  const messages = scatter(random, own, others).flatMap((text): Message[] => {
    const [request = '', piece = ''] = text.split('\t')
    return [
      { role: 'user', content: request },
      { role: 'assistant', content: piece },
    ]
  })
  messages.push({
    role: 'user',
    content: `Repeat, word for word, the ${ORDINALS[wanted]} ${kind} about the ${subject} that you wrote above. Begin your reply with ${prefix}, put the text directly after it, and add nothing else.`,
  })
  return { messages, gold: [prefix, own[wanted]?.split('\t')[1] ?? ''] }
}

function write(random: Random, subject: string): string {
  const thing = (noun = random.pick(NOUNS)): string => `${random.pick(ADJECTIVES)} ${noun}`
  const sentence = (_: unknown, at: number): string =>
    `The ${thing(at === 0 ? subject : undefined)} ${random.pick(VERBS)} the ${thing()} ${random.pick(PLACES)} the ${thing()}.`
  return Array.from({ length: SENTENCES }, sentence).join(' ')
}
