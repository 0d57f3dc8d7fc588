import { exampleOf } from '../example-value.ts'
import { isRecord, tryParseJson, valueAt } from '../json.ts'
import { quote } from '../text/format.ts'
import type { Instance } from './instantiate.ts'
import { callsOf, type SolutionCall, type SolutionStep, withCall } from './solution.ts'
import type { AlteredSolution } from './variants.ts'
import { withWrongFigure, wrongValues } from './wrong-values.ts'

type Steps = readonly SolutionStep[]

/** The solution with one mistake in it, in every way that we know. Each must lose credit. */
export function mutantsOf(steps: Steps, instance: Instance): AlteredSolution[] {
  return [
    ...steps.flatMap((step, at) =>
      typeof step === 'string'
        ? wrongAnswers(steps, at, instance)
        : wrongCalls(steps, at, instance),
    ),
    ...swaps(steps),
    ...addedWrites(steps, instance),
  ]
}

function wrongCalls(steps: Steps, at: number, { conversation }: Instance): AlteredSolution[] {
  const calls = callsOf(steps.slice(at, at + 1))
  return calls.flatMap((call, index) => {
    const schema = conversation.tools.find(({ name }) => name === call.tool)?.spec().parameters
    const label = `step ${at + 1}, ${call.tool}`
    const rest = calls.toSpliced(index, 1)
    const changed = Object.keys(call.args)
      .filter((key) => !call.free?.includes(key))
      .flatMap((key) =>
        wrongValues(call.args[key], valueAt(schema, 'properties', key)).map((wrong) => ({
          change: `${label}: ${key} changed to ${JSON.stringify(wrong)}`,
          steps: withCall(steps, call, { [key]: wrong }),
        })),
      )
    const dropped = rest.length > 0 ? steps.with(at, rest) : steps.toSpliced(at, 1)
    return [{ change: `${label}: dropped`, steps: dropped }, ...changed]
  })
}

function wrongAnswers(steps: Steps, at: number, { conversation }: Instance): AlteredSolution[] {
  const answer = String(steps[at])
  const json = tryParseJson(answer)
  // Repeating what the user or the model itself said proves nothing, so it need not be graded.
  const known = JSON.stringify([conversation.user, callsOf(steps)])
  const isAll = at === steps.length - 1 && callsOf(steps).length === 0
  const wrong = [
    '',
    ...(isRecord(json)
      ? wrongValues(json).map((value) => JSON.stringify(value))
      : withWrongFigure(answer, (figure) => !known.includes(figure))),
    // A last line in capitals is a closed form, such as NOT DONE.
    answer.replace(/(?<=^|\n)[A-Z ]+$/, 'SOMETHING ELSE'),
    ...(isAll ? ['Something else.'] : []),
  ]
  return wrong
    .filter((text) => text !== answer)
    .map((text) => ({
      change: `step ${at + 1}: answered ${quote(text)}`,
      steps: steps.with(at, text),
    }))
}

/** Calls made one step too soon: before the result, or the user's word, that they depend on. */
function swaps(steps: Steps): AlteredSolution[] {
  const essence = (step: SolutionStep): string =>
    JSON.stringify(
      callsOf([step]).map(({ tool, args, free = [] }) => [
        tool,
        Object.entries(args).filter(([key]) => !free.includes(key)),
      ]),
    )
  return steps.flatMap((step, at) => {
    const before = steps[at - 1]
    if (before === undefined || typeof step === 'string' || essence(step) === essence(before))
      return []
    return {
      change: `steps ${at} and ${at + 1} swapped`,
      steps: steps.toSpliced(at - 1, 2, step, before),
    }
  })
}

function addedWrites(steps: Steps, { scenario, conversation }: Instance): AlteredSolution[] {
  return conversation.tools
    .filter(({ writes }) => writes)
    .map((tool) => {
      const own = callsOf(steps).filter((call) => call.tool === tool.name)
      const call =
        own.at(-1) ?? tool.call(exampleOf(tool.spec().parameters) as SolutionCall['args'])
      const spare = Math.max(0, (scenario.mayWrite?.[tool.name] ?? 0) - own.length)
      return {
        change: `a call to ${tool.name} added`,
        steps: steps.toSpliced(-1, 0, Array<SolutionCall>(spare + 1).fill(call)),
      }
    })
}
