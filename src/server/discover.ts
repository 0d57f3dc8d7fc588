import type { Connection, JsonAnswer } from '../client/connection.ts'
import {
  askForKey,
  describeBody,
  describeRefusal,
  explainHtml,
  explainRefusal,
  isHtml,
} from '../client/server-errors.ts'
import { InfraError, UsageError } from '../errors.ts'
import { listAt, textAt } from '../json.ts'
import { createMemo } from '../memoize.ts'
import { listSome } from '../text/list-some.ts'
import { didYouMean } from '../text/nearest.ts'
import { oneLine } from '../text/printable.ts'
import {
  ENGINES,
  type Engine,
  type EngineClues,
  type EngineFacts,
  UNKNOWN_ENGINE,
} from './engines.ts'

export interface Discovery extends EngineFacts {
  engine: Engine
  model: string
  /** The weights behind the served name, where the server says. */
  modelSource: string | null
}

/** Finds out what is serving, by asking only the address that the user gave. */
export async function discover(connection: Connection, wanted?: string): Promise<Discovery> {
  const listing = await listModels(connection, wanted)
  const entries = listAt(listing.json, 'data')
  const names = entries.flatMap((entry) => textAt(entry, 'id') ?? [])
  const model = wanted ?? onlyModel(names, listing)
  const listed = entries.find((entry) =>
    [model, `${model}:latest`].includes(textAt(entry, 'id') ?? ''),
  )

  const memo = createMemo<unknown>()
  const inquiry: EngineClues = {
    model,
    entry: listed ?? entries[0],
    headers: listing.headers,
    get(path, query) {
      const url = connection.root(path, query)
      return memo(url.href, async () => {
        const answer = await connection.fetchJson(url).catch(() => undefined)
        return answer?.status === 200 ? answer.json : undefined
      })
    },
  }
  const engine = await identify(inquiry)
  if (!listed && names.length > 0 && !engine.takesAnyName) {
    throw new UsageError(
      `the server has no model ${model}.${didYouMean(model, names)} It has: ${listNames(names)}.`,
    )
  }
  // Among several models, the first one's window says nothing of one that is not listed.
  const entry = entries.length > 1 ? listed : inquiry.entry
  const facts = await engine.describe({ ...inquiry, entry })
  // Gateways write 0 or -1 for a window that they do not know.
  const contextSize = (facts.contextSize ?? 0) > 0 ? facts.contextSize : null
  return { engine, model, modelSource: textAt(listed, 'root'), ...facts, contextSize }
}

async function listModels(connection: Connection, wanted?: string): Promise<JsonAnswer> {
  const answer = await connection.fetchJson(connection.api('/models'), undefined, { patient: true })
  // Some gateways forward only the chat route, which is enough when the model is named.
  if (answer.status === 200 || (wanted && [404, 405, 501].includes(answer.status))) return answer
  const message = describeBody(answer.text, answer.headers.location)
  if (answer.status !== 500 || connection.hasKey) throw explainRefusal(message, answer.status)
  // LiteLLM without a database fails so while it turns a missing key into a 401.
  throw askForKey(
    `the server would not list its models ${describeRefusal(message, 500)}. It may want a key, as LiteLLM does when it answers so`,
    500,
  )
}

function onlyModel(names: string[], listing: JsonAnswer): string {
  const [first, second] = names
  if (second !== undefined) {
    throw new UsageError(
      `the server has several models. Pick one with --model: ${listNames(names)}.`,
    )
  }
  if (first !== undefined) return first
  if (isHtml(listing.text)) throw explainHtml()
  const problem = 'the server lists no model. Load one, or name it with --model.'
  throw new InfraError('http-error', problem, { permanent: true })
}

const listNames = (names: string[]): string => oneLine(listSome(names, 20))

async function identify(inquiry: EngineClues): Promise<Engine> {
  for (const engine of ENGINES) {
    if (await engine.matches(inquiry)) return engine
  }
  return UNKNOWN_ENGINE
}
