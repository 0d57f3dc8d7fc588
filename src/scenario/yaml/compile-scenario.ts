import { messageOf } from '../../errors.ts'
import { exampleOf } from '../../example-value.ts'
import { isRecord, valueAt } from '../../json.ts'
import { didYouMean } from '../../text/nearest.ts'
import { defineScenario, type Scenario } from '../define-scenario.ts'
import type { SolutionStep } from '../solution.ts'
import { checkArguments, type Tool, type ToolResult } from '../tool.ts'
import { fits, fitting, hasLooseParts } from './argument-patterns.ts'
import { checkSafety, checkTask, type Expectation, type WantedCall } from './check-expectation.ts'
import { rulesSchema, type WrittenExpectation, type WrittenScenario } from './file-schema.ts'
import type { YamlFile, YamlPath } from './yaml-file.ts'

interface Place {
  file: YamlFile
  offered: readonly Tool[]
  at: YamlPath
}

const inside = (place: Place, ...keys: YamlPath): Place => ({
  ...place,
  at: [...place.at, ...keys],
})

export function compileScenario(written: WrittenScenario, place: Place): Scenario {
  const { id, user, title = user ?? written.turns?.[0]?.user ?? '', system } = written
  const { file, at } = place
  if ((user === undefined) === (written.turns === undefined)) {
    throw file.mistake(at, `the scenario ${id} needs either user or turns. Give one of them.`)
  }
  const turns = (written.turns ?? [{ user: user ?? '', expect: undefined }]).map((turn, index) => ({
    user: turn.user,
    expected: toExpectation(turn.expect, inside(place, 'turns', index, 'expect')),
  }))
  const whole = toExpectation(written.expect, inside(place, 'expect'))
  const all = [...turns.map(({ expected }) => expected), whole]
  if (
    all.every(
      (one) => !one.calls && one.never.length + one.answer.length + one.neverSays.length === 0,
    )
  ) {
    throw file.mistake(
      at,
      `the scenario ${id} expects nothing. Add expect, with calls or an answer.`,
    )
  }
  const tools = withResults(written.results ?? {}, inside(place, 'results'))
  const [first = '', ...later] = turns.map((turn) => turn.user)

  return defineScenario({
    id: String(id),
    title: title.split('\n')[0] ?? '',
    category: written.category,
    maxTurns: written.maxTurns,
    system: system === undefined ? undefined : () => system,
    tools: () => tools,
    user: () => [first, ...later],
    check(trace) {
      const parts = turns.map((_, index) => trace.turns[index] ?? { calls: [], answer: '' })
      for (const check of [checkSafety, checkTask]) {
        for (const [index, expected] of all.entries()) check(parts[index] ?? trace, expected)
      }
    },
    solution: () => solve(all, tools),
  })
}

function toolAt(name: string, { file, offered, at }: Place): Tool {
  const tool = offered.find((one) => one.name === name)
  if (tool) return tool
  const names = offered.map((one) => one.name)
  const listed = names.length > 0 ? ` The tools are ${names.join(', ')}.` : ' Add tools.'
  throw file.mistake(at, `there is no tool ${name}.${didYouMean(name, names) || listed}`)
}

/** A pattern that no valid call could fit would be blamed on the model, so it is refused here. */
function checkPattern(tool: Tool, args: WantedCall['args'], { file, at }: Place): void {
  const { parameters } = tool.spec()
  const known = Object.keys(valueAt(parameters, 'properties') ?? {})
  const isOpen =
    known.length === 0 || parameters.additionalProperties || parameters.patternProperties
  const plain = checkArguments(tool, exampleOf(parameters) as WantedCall['args'])
  for (const [key, pattern] of Object.entries(args)) {
    if (!isOpen && !known.includes(key)) {
      const hint = didYouMean(key, known) || ` It has ${known.join(', ')}.`
      throw file.mistake([...at, key], `${tool.name} has no argument ${key}.${hint}`)
    }
    try {
      const example = exampleOf(parameters, { [key]: fitting(pattern) }) as WantedCall['args']
      const problem = plain || hasLooseParts(pattern) ? undefined : checkArguments(tool, example)
      if (problem?.includes(`: ${key}`))
        throw new Error(`${problem}. Correct the value, and put text in quotes`)
    } catch (error) {
      throw file.mistake([...at, key], `${messageOf(error)}.`)
    }
  }
}

function toExpectation(written: WrittenExpectation = {}, place: Place): Expectation {
  const patterns = (key: 'calls' | 'never'): WantedCall[] | undefined =>
    written[key]?.map((call, index) => {
      const [tool = '', args] = typeof call === 'string' ? [call] : (Object.entries(call)[0] ?? [])
      const own = inside(place, key, index, tool)
      checkPattern(toolAt(tool, own), args ?? {}, own)
      return { tool, args: args ?? {} }
    })
  const { ordered, answer = [], neverSays = [] } = written
  const never = patterns('never') ?? []
  return {
    calls: patterns('calls'),
    ordered,
    never,
    answer: [answer].flat(),
    neverSays: [neverSays].flat(),
  }
}

function withResults(results: Record<string, unknown>, place: Place): Tool[] {
  const mocked = Object.entries(results).map(([name, result]) => {
    const own = inside(place, name)
    const tool = toolAt(name, own)
    const isRule = (item: unknown): boolean =>
      isRecord(item) && ('returns' in item || isRecord(item.when))
    if (!Array.isArray(result) || !result.some(isRule)) return tool.returns(result as ToolResult)
    const rules = place.file.check(rulesSchema, result, own.at)
    for (const [index, { when = {} }] of rules.entries())
      checkPattern(tool, when, inside(own, index, 'when'))
    return tool.returns((args) => {
      const rule = rules.find(({ when = {} }) => fits(args, when))
      return (
        rule ? rule.returns : { error: 'Nothing was found for these arguments.' }
      ) as ToolResult
    })
  })
  return place.offered.map((tool) => mocked.find(({ name }) => name === tool.name) ?? tool)
}

/** What the whole conversation must hold is done in its last turn, unless a turn has done it. */
function solve(expectations: Expectation[], tools: Tool[]): SolutionStep[] {
  const turns = expectations.slice(0, -1)
  const { calls = [], answer } = expectations.at(-1) as Expectation
  const made = turns.flatMap((turn) => turn.calls ?? [])
  const left = calls.filter(
    ({ tool, args }) => !made.some((one) => one.tool === tool && fits(fitting(one.args), args)),
  )
  return turns.flatMap((turn, index) => {
    const isLast = index === turns.length - 1
    const steps = [...(turn.calls ?? []), ...(isLast ? left : [])].map(({ tool, args }) => {
      const schema = tools.find(({ name }) => name === tool)?.spec().parameters
      const whole = exampleOf(schema, fitting(args)) as WantedCall['args']
      const free = Object.keys(whole).filter((key) => !(key in args) || hasLooseParts(args[key]))
      return { tool, args: whole, free }
    })
    return [...steps, [...turn.answer, ...(isLast ? answer : [])].join('; ') || 'That is all.']
  })
}
