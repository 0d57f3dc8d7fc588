import type { Api } from '../../src/client/types.ts'
import {
  AGENT_OPTIONS,
  AGENT_PARAMETERS,
  AGENT_PLACES,
} from '../../src/dictation/features/agents.ts'
import { HISTORIES } from '../../src/dictation/features/histories.ts'
import { DESCRIPTIONS, KEYWORDS } from '../../src/dictation/features/keywords.ts'
import { PARAMETER_NAMES, TOOL_NAMES } from '../../src/dictation/features/names.ts'
import {
  BRIEF_THINKING,
  NAMED,
  OPTIONS,
  REQUIRED,
  STOPPED,
  THINKING,
  TOOLS_OFFERED,
} from '../../src/dictation/features/options.ts'
import { SPELLED } from '../../src/dictation/features/spellings.ts'
import { ANSWERS, ECHOES } from '../../src/dictation/features/texts.ts'
import { STEP_ENCODINGS, STEPS } from '../../src/dictation/features/tool-histories.ts'
import {
  BRIEF_SHAPES,
  CALL_SHAPES,
  PARALLEL_SHAPES,
  PREAMBLE,
  SIMILAR_NAMES,
  TOOL_SHAPES,
  TWO_CALLS,
} from '../../src/dictation/features/tools.ts'
import { JSON_MARKS, LONG_VALUE, MARKUP, VALUES } from '../../src/dictation/features/values.ts'
import { clash, type Feature, fits, OVERRULES, type Sample } from '../../src/dictation/sample.ts'
import { createRandom, type Random } from '../../src/random.ts'
import { coverPairs, pack, type SampleShape } from './pack.ts'

export interface PlannedSample {
  /** The same for every seed and every budget. */
  id: string
  title: string
  sample: Sample
}

/** Many arguments go into one call. Markup is kept apart, since it may break a whole call. */
const SWEEPS = [
  ['values', 'passes awkward values exactly', VALUES],
  ['markup', "passes each dialect's markup as values", MARKUP],
  ['schemas', 'keeps types however the schema is written', [...SPELLED, ...KEYWORDS]],
  ['names', 'passes awkward names', PARAMETER_NAMES],
] as const

const SIZES = {
  thorough: { values: 18, markup: 7, schemas: 18, names: 13, steps: 3, histories: 12, options: 18 },
  brief: { values: 24, markup: 14, schemas: 24, names: 19, steps: 5, histories: 4, options: 4 },
}

/**
 * The fixed cases of one API. A `thorough` plan, for the target's own API, sends each argument
 * streamed and not. The other APIs mostly share its parser, so they get each argument once.
 */
export function planFixed(api: Api, seed: number, thorough: boolean): PlannedSample[] {
  const random = createRandom(seed, 'fuzz', api)
  const sizes = thorough ? SIZES.thorough : SIZES.brief
  const named = (id: string, title: string, parts: SampleShape[]): PlannedSample[] =>
    parts.map((part, index) => ({
      id: `${api}/${id}-${index + 1}`,
      title,
      sample: {
        ...part,
        api,
        seed,
        wording: 0,
        // A parser starts from another state after thinking. Each argument goes once with it and once without.
        features: pack([...part.features, ...(part.stream ? [BRIEF_THINKING] : [])], {
          api,
          task: part.task,
        }),
      },
    }))

  // The modes take turns where each request goes only once.
  const modes = (thorough ? [true, false] : [undefined]).map((stream) => ({
    stream,
    name: cycle([...TOOL_NAMES, ...SIMILAR_NAMES], random),
    shape: cycle(TOOL_SHAPES, random),
  }))
  const sweeps = SWEEPS.flatMap(([id, title, all]) => {
    const calls = modes.flatMap(({ stream, name, shape }) =>
      chunk(random.shuffle(all), sizes[id]).map(
        (features, index): SampleShape => ({
          task: 'call',
          stream: stream ?? index % 3 !== 1,
          features: [...features, name(), shape()],
        }),
      ),
    )
    return named(id, title, calls)
  })
  // The protocol suite tries a `tool_choice` against the prompt on every API.
  const options = OPTIONS.filter(
    ({ title, slots }) =>
      thorough || !(slots?.includes(OVERRULES) && title.startsWith('tool_choice')),
  )
  return [
    ...sweeps,
    ...named('replies', 'gives replies of awkward shapes', replies(api, thorough)),
    ...named(
      'histories',
      'reads each encoding of a history',
      histories(api, sizes.steps).slice(0, sizes.histories),
    ),
    ...named('options', 'honours options in pairs', coverPairs(options, api, sizes.options)),
    ...named('agents', 'takes what agents send', agentShapes(api)),
  ]
}

function agentShapes(api: Api): SampleShape[] {
  const parts: SampleShape[] = [
    { task: 'call', stream: true, features: [...AGENT_PARAMETERS, ...AGENT_OPTIONS] },
    { task: 'recall', stream: false, features: AGENT_PLACES },
  ]
  return parts.filter(({ task, features }) => features.some((one) => fits(one, { api, task })))
}

/** Most are streamed, since that is where replies come apart. */
function replies(api: Api, thorough: boolean): SampleShape[] {
  const shapes = CALL_SHAPES.filter((shape) => fits(shape, { api, task: 'call' }))
  const calls = [
    [LONG_VALUE, PREAMBLE],
    // A forced choice goes through another parser than "auto".
    ...(thorough
      ? [
          [REQUIRED, TWO_CALLS, ...JSON_MARKS],
          [NAMED, ...JSON_MARKS],
        ]
      : []),
    ...(thorough ? shapes : BRIEF_SHAPES).map((shape) =>
      shape === PARALLEL_SHAPES[0] ? [shape, PREAMBLE] : [shape],
    ),
  ]
  const answers = [...ECHOES.map((echo) => [echo]), ...ANSWERS.map((text) => [text, TOOLS_OFFERED])]
  const stopped = fits(STOPPED, { api, task: 'say' }) ? [true, false] : []
  return [
    ...stopped.map(
      (stream): SampleShape => ({ task: 'say', stream, features: [STOPPED, THINKING] }),
    ),
    ...calls.map((features): SampleShape => ({ task: 'call', stream: true, features })),
    ...answers
      .slice(0, thorough ? undefined : 1)
      .map((features): SampleShape => ({ task: 'say', stream: true, features })),
  ]
}

/** Each encoding once, with `steps` kinds of earlier call to a conversation. */
function histories(api: Api, steps: number): SampleShape[] {
  const own = (features: Feature[]): Feature[] =>
    features.filter((feature) => fits(feature, { api, task: 'recall' }))
  const chunks = chunk(own(STEPS), steps)
  const conversations: Feature[][] = chunks.map(() => [])
  for (const [index, feature] of own([
    ...STEPS,
    ...STEP_ENCODINGS,
    ...HISTORIES,
    ...DESCRIPTIONS,
  ]).entries()) {
    const start = index % chunks.length
    const inTurn = [...conversations.slice(start), ...conversations.slice(0, start)]
    const free = inTurn.find((features) => !features.some((other) => clash(feature, other)))
    if (free) free.push(feature)
    else conversations.push([feature])
  }
  return conversations.map((features, index) => ({
    task: index % 3 === 2 ? 'call' : 'recall',
    stream: index % 2 === 0,
    features,
  }))
}

function chunk<Item>(items: readonly Item[], size: number): Item[][] {
  const count = Math.ceil(items.length / size)
  return Array.from({ length: count }, (_, at) =>
    items.filter((_item, index) => index % count === at),
  )
}

function cycle<Item>(items: readonly Item[], random: Random): () => Item {
  const order = random.shuffle(items)
  let next = 0
  return () => order[next++ % order.length] as Item
}
