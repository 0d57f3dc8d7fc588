import { withoutNonce } from '../../src/client/cache-mode.ts'
import type { ChatRequest } from '../../src/client/types.ts'
import type { ModelTurn, Player } from '../../src/run/suite.ts'
import { isDict, writeLiterals } from './literals.ts'
import { findFault } from './match-value.ts'
import { type BfclRow, type ExpectedCall, requestOf } from './row.ts'

export function createRowPlayer(rows: readonly BfclRow[]): Player {
  const byPrompt = new Map(rows.map((row) => [keyOf(requestOf(row)), row]))
  return (request) => {
    const row = request.messages.length < 100 ? byPrompt.get(keyOf(request)) : undefined
    return row && solve(row)
  }
}

function keyOf({ messages, tools = [] }: ChatRequest): string {
  const texts = messages.map(({ content }) => withoutNonce(String(content)))
  const offered = tools.map(({ name, description, parameters }) => [
    name,
    withoutNonce(description),
    parameters,
  ])
  return JSON.stringify([texts.join('').replace(/\s/g, ''), offered])
}

/** An answer made of accepted values. It is right unless the row contradicts itself. */
function solve({ expected, functions }: BfclRow): ModelTurn {
  if (expected === 'no call') return { content: 'None of my tools can do that.' }
  if (expected === 'any call') {
    return { calls: functions.slice(0, 1).map(({ name }) => ({ name, arguments: '{}' })) }
  }
  return {
    calls: expected.map((call) => ({
      name: call.function.name,
      arguments: writeLiterals(chooseArguments(call)),
    })),
  }
}

function chooseArguments({ function: doc, accepted }: ExpectedCall): Record<string, unknown> {
  const { properties, required } = doc.parameters
  const chosen = Object.entries(accepted).flatMap(([key, values]) => {
    const parameter = properties[key]
    const written = values.filter((value) => value !== '')
    const forced = required?.includes(key) ? ['', []] : []
    const value = [...written.map(firstOfEachKey), ...written, ...forced].find(
      (candidate) => parameter && !findFault(candidate, parameter, values),
    )
    return value === undefined ? [] : [[key, value]]
  })
  return Object.fromEntries(chosen)
}

/** An accepted dict holds a list of values for each key. */
function firstOfEachKey(gold: unknown): unknown {
  if (Array.isArray(gold)) return gold.map(firstOfEachKey)
  if (!isDict(gold)) return gold
  const entries = Object.entries(gold).map(([key, values]) => [
    key,
    [values].flat().find((value) => value !== ''),
  ])
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
}
