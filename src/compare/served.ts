import type { RunRecord } from '../run/record.ts'
import { affects, allSettings, defaultValue, valueOfSetting } from '../settings/schema.ts'
import { flagOf } from '../settings/setting.ts'
import { traitsOf } from '../settings/suite-registry.ts'
import { formatCount } from '../text/format.ts'
import { launchFlags } from './launch-flags.ts'
import { findMismatch, questionsOf } from './questions.ts'

interface ServedFact {
  name: string
  /** One for each run. `undefined` where it is unknown or not set. */
  values: (string | undefined)[]
}

type NamedValue = [name: string, value: unknown]

/** The server's own answer or the launch command says these better. */
const SHOWN_ELSEWHERE = ['baseUrl', 'model', 'contextSize', 'launch', 'dataset']

/** What is known of the server that answered a run. */
export function serverFacts({
  server,
  settings,
  launch,
  datasets,
}: RunRecord): Map<string, string> {
  return toMap([
    ['engine', server.engine],
    ['version', server.version],
    ['model', server.model],
    ['model source', server.modelSource !== server.model && server.modelSource],
    ['fingerprint', server.fingerprint],
    ['window', server.contextSize && formatCount(server.contextSize)],
    // The built-in simulator takes any free port.
    ['address', !settings.simulator && server.url],
    ['container', launch?.recipe?.container],
    ...under('label', Object.entries(settings.label ?? {})),
    ...under(
      'data',
      Object.entries(datasets).map(([suite, { label, hash }]) => [suite, `${label} (${hash})`]),
    ),
  ])
}

/** Every way in which what served these runs, or how they asked, was not the same. */
export function servedDifferences(records: readonly RunRecord[]): ServedFact[] {
  const facts = records.map(
    (record) => new Map([...launchFacts(record), ...serverFacts(record), ...requestFacts(record)]),
  )
  const names = new Set(facts.flatMap((known) => [...known.keys()]))
  return [...names]
    .map((name) => ({ name, values: facts.map((known) => known.get(name)) }))
    .filter(({ values }) => new Set(values).size > 1)
    .concat(templateDifference(records))
}

function launchFacts({ launch }: RunRecord): Map<string, string> {
  return toMap([
    ...under('launch', [...launchFlags(launch?.command ?? '')]),
    ...under('recipe', [...launchFlags(launch?.recipe?.command ?? '')]),
    ...Object.entries(launch?.recipe?.env ?? {}).map(
      ([name, v]): NamedValue => [`recipe $${name}`, v],
    ),
  ])
}

function requestFacts({ settings, toolVersion }: RunRecord): Map<string, string> {
  const keys = [...allSettings().map(([key]) => key), ...Object.keys(settings)]
    .filter((key) => affects(key, 'rerun') && !SHOWN_ELSEWHERE.includes(key))
    .concat('trials', 'parallel', 'suiteParallel')
  return toMap([
    ...keys.map(
      (key): NamedValue => [flagOf(key), valueOfSetting(settings, key) ?? defaultValue(key)],
    ),
    ['vitest-tool-eval', toolVersion],
  ])
}

/** One request that the servers counted differently points to another chat template or tokenizer. */
function templateDifference(records: readonly RunRecord[]): ServedFact[] {
  // A cold request carries a fresh nonce, and its count varies with that.
  const [first] = records
  if (!first || records.some(({ cache }) => cache.mode === 'cold')) return []
  const all = records.map(({ cases }) => questionsOf(cases))
  for (const [id, { first: own }] of all[0] ?? []) {
    if (!traitsOf(own.suite, first).takesPressure || own.pressure !== null) continue
    const counts = records.map((record, at) => {
      const other = all[at]?.get(id)?.first
      return other && !findMismatch([first, own], [record, other]) ? other.promptTokens : null
    })
    if (new Set(counts.filter((count) => count !== null)).size < 2) continue
    const values = counts.map((count) => (count === null ? undefined : formatCount(count)))
    return [{ name: `prompt tokens of ${own.scenario}`, values }]
  }
  return []
}

function under(prefix: string, entries: NamedValue[]): NamedValue[] {
  return entries.map(([name, value]) => [`${prefix} ${name}`, value])
}

function toMap(entries: NamedValue[]): Map<string, string> {
  const known = entries.filter(
    ([, value]) => value !== undefined && value !== null && value !== false,
  )
  const show = (value: unknown): string => {
    if (Array.isArray(value)) return value.join(' ')
    return typeof value === 'object' ? JSON.stringify(value) : String(value)
  }
  return new Map(known.map(([name, value]) => [name, show(value)]))
}
