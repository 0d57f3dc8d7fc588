import fc from 'fast-check'
import type { Api } from '../../src/client/types.ts'
import { AGENT_OPTIONS } from '../../src/dictation/features/agents.ts'
import { GENERATED, GENERATED_MARKUP } from '../../src/dictation/features/generated.ts'
import { HISTORIES } from '../../src/dictation/features/histories.ts'
import { DESCRIPTIONS, KEYWORDS } from '../../src/dictation/features/keywords.ts'
import { PARAMETER_NAMES, TOOL_NAMES } from '../../src/dictation/features/names.ts'
import { OPTIONS, THINKING } from '../../src/dictation/features/options.ts'
import { ANSWERS } from '../../src/dictation/features/texts.ts'
import { STEP_ENCODINGS, STEPS } from '../../src/dictation/features/tool-histories.ts'
import { PARALLEL_SHAPES, PREAMBLE, TOOL_SHAPES } from '../../src/dictation/features/tools.ts'
import type { Feature, Sample, Task } from '../../src/dictation/sample.ts'
import { createRandom } from '../../src/random.ts'
import { pack } from './pack.ts'
import type { PlannedSample } from './plan.ts'

/** One case in so many has some of the agents' options as well. */
const AGENTS_EVERY = 5

/** Cases drawn at random from all dimensions at once. The first n are the same for any count. */
export function planRandom(api: Api, seed: number, count: number): PlannedSample[] {
  const some = <Item>(items: readonly Item[], maxLength: number): fc.Arbitrary<Item[]> =>
    fc.array(fc.constantFrom(...items), { maxLength })
  const args = fc.array(fc.oneof(GENERATED, fc.constantFrom(...KEYWORDS, ...PARAMETER_NAMES)), {
    minLength: 4,
    maxLength: 10,
  })
  const rarely = <Item>(items: fc.Arbitrary<Item[]>): fc.Arbitrary<Item[]> =>
    fc.oneof({ weight: 3, arbitrary: fc.constant<Item[]>([]) }, { weight: 1, arbitrary: items })
  const around = fc.tuple(
    some([...STEPS, ...HISTORIES], 2),
    rarely(some(STEP_ENCODINGS, 2)),
    some(OPTIONS, 3),
  )
  const own: Record<Task, fc.Arbitrary<Sample['features'][]>> = {
    call: fc.tuple(
      args,
      rarely(GENERATED_MARKUP.map((one) => [one])),
      some([...TOOL_NAMES, ...TOOL_SHAPES], 2),
      rarely(some([PREAMBLE, THINKING, ...PARALLEL_SHAPES], 2)),
    ),
    say: fc.tuple(some(ANSWERS, 1)),
    recall: fc.tuple(some(DESCRIPTIONS, 2)),
  }
  const parts = fc
    .constantFrom<Task>('call', 'call', 'call', 'call', 'say', 'recall')
    .chain((task) => fc.tuple(fc.constant(task), fc.boolean(), own[task], around))
  const start = createRandom(seed, 'fuzz', api, 'random').int(0, 2 ** 30)
  // These come from a stream of their own, so that the other features of a case stay as they are.
  const agentOptions = (index: number): Feature[] =>
    index % AGENTS_EVERY === AGENTS_EVERY - 1
      ? createRandom(seed, 'fuzz', api, 'agents', index).sample(AGENT_OPTIONS, 6)
      : []
  return fc
    .sample(parts, { seed: start, numRuns: count, unbiased: true })
    .map(([task, stream, one, other], index) => ({
      id: `${api}/random-${index + 1}`,
      title: 'passes a random mix of features',
      sample: {
        api,
        seed,
        task,
        stream,
        wording: 0,
        features: pack([...one, ...other, agentOptions(index)].flat(), { api, task }),
      },
    }))
}
