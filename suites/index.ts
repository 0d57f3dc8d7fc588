import { UsageError } from '../src/errors.ts'
import { readText } from '../src/files/read-text.ts'
import { findIncluded, isSuiteDefinition, isYaml, readIncluded } from '../src/run/included-files.ts'
import type { Suite, SuiteDefinition, TargetContext } from '../src/run/suite.ts'
import { registerPreset } from '../src/settings/preset-registry.ts'
import type { CoreOptions } from '../src/settings/schema.ts'
import type { OptionsOf } from '../src/settings/setting.ts'
import { knownSuites, registerSuite } from '../src/settings/suite-registry.ts'
import { didYouMean } from '../src/text/nearest.ts'
import agents from './agents/definition.ts'
import bfcl from './bfcl/definition.ts'
import coding from './coding/definition.ts'
import docvqa from './docvqa/definition.ts'
import drift from './drift/definition.ts'
import fuzz from './fuzz/definition.ts'
import gsm8k from './gsm8k/definition.ts'
import ifeval from './ifeval/definition.ts'
import mmlu from './mmlu/definition.ts'
import mrcr from './mrcr/definition.ts'
import { PRESETS } from './presets.ts'
import protocol from './protocol/definition.ts'
import replay from './replay/definition.ts'
import ruler from './ruler/definition.ts'
import serving from './serving/definition.ts'
import stability from './stability/definition.ts'
import terminalBench from './terminal-bench/definition.ts'
import toolCalls from './tool-calls/definition.ts'

/** The first is the default. A suite's code and libraries load only when it is selected. */
const BUILT_IN = [
  toolCalls,
  coding,
  protocol,
  fuzz,
  stability,
  drift,
  agents,
  replay,
  bfcl,
  ruler,
  mrcr,
  docvqa,
  terminalBench,
  gsm8k,
  mmlu,
  ifeval,
  serving,
] as const

/** Makes the built-in suites and presets known. Each front door calls it before it reads a setting. */
export function registerBuiltIns(): void {
  for (const definition of BUILT_IN) registerSuite(definition)
  for (const [name, parts] of Object.entries(PRESETS)) registerPreset(name, parts)
}

/** Makes a front door of a function. */
export function withBuiltIns<Args extends unknown[], Result>(
  work: (...args: Args) => Result,
): (...args: Args) => Result {
  return (...args) => {
    registerBuiltIns()
    return work(...args)
  }
}

export const SUITE_NAMES = BUILT_IN.map(({ name }) => name)

type OptionsOfAll<List> = List extends readonly [SuiteDefinition<infer Own>, ...infer Rest]
  ? ([keyof Own] extends [never] ? unknown : OptionsOf<Own>) & OptionsOfAll<Rest>
  : unknown

/** Settings as a config file gives them. */
export type TargetOptions = CoreOptions & OptionsOfAll<typeof BUILT_IN>

type Importer = Pick<TargetContext, 'root' | 'importFile'>

/** Loads a built-in suite, or one from the files that the context includes. */
export async function loadSuite(name: string, context?: TargetContext): Promise<Suite> {
  const own = async (): Promise<SuiteDefinition[]> =>
    context ? includeSuites(context.settings.include, context, [name]) : []
  const found = (SUITE_NAMES.includes(name) ? BUILT_IN : await own()).find((s) => s.name === name)
  if (found) return found.load ? (await found.load()).suite : found
  const hint = didYouMean(name, knownSuites()) || ` The suites are ${knownSuites().join(', ')}.`
  throw new UsageError(`there is no suite ${name}.${hint} Your own needs --include FILE.`)
}

/** Registers the suites in a user's files. Unless one is `wanted`, files that name none are not run. */
export async function includeSuites(
  include: readonly string[] = [],
  importer: Importer,
  wanted: readonly string[] = [],
): Promise<SuiteDefinition[]> {
  const isSought = wanted.some((name) => !SUITE_NAMES.includes(name))
  const files = (await findIncluded(include, importer.root)).filter(
    (file) =>
      !isYaml(file) && (isSought || readText(file, 'the included file').includes('defineSuite')),
  )
  const suites = await readIncluded(files, importer, (found, source): SuiteDefinition[] => {
    if (!isSuiteDefinition(found)) return []
    const { load } = found
    if (!load) return [{ ...found, source }]
    return [{ ...found, load: async () => ({ suite: { ...(await load()).suite, source } }) }]
  })
  const taken = [...SUITE_NAMES]
  for (const suite of suites) {
    const { name } = suite
    if (taken.includes(name)) throw new UsageError(`two suites are named ${name}. Rename yours.`)
    taken.push(name)
    registerSuite(suite)
  }
  return suites
}
