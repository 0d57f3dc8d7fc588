import { resolve } from 'node:path'
import { CATEGORIES, HARD_MODE, isCategoryNamed } from '../../src/categories.ts'
import { UsageError } from '../../src/errors.ts'
import { readText } from '../../src/files/read-text.ts'
import { looseId, parseCaseId } from '../../src/run/case-id.ts'
import type { PlanContext } from '../../src/run/suite.ts'
import type { LoadedScenario } from '../../src/scenario/define-scenario.ts'
import { loadScenarios } from '../../src/scenario/load-scenarios.ts'
import { withSystemPrompt } from '../../src/scenario/system-prompt.ts'
import { didYouMean } from '../../src/text/nearest.ts'
import { loadCatalogue, SET_NAMES, type SetName, setOf } from './catalogue.ts'
import type { ToolCallSettings } from './definition.ts'

/** The built-in scenarios of these sets, then the user's. */
export async function allScenarios(
  context: PlanContext<ToolCallSettings>,
  sets?: readonly SetName[],
): Promise<LoadedScenario[]> {
  const own = await loadScenarios(context)
  const seen = new Set<string>()
  for (const { scenario } of own) {
    if (setOf(scenario.id) || seen.has(looseId(scenario.id))) {
      throw new UsageError(`two scenarios have the id ${scenario.id}. Rename one of them.`)
    }
    seen.add(looseId(scenario.id))
  }
  const all = [...(await loadCatalogue(sets)).map((scenario) => ({ scenario })), ...own]
  const text = ownSystemPrompt(context)
  return text ? all.map((one) => ({ ...one, scenario: withSystemPrompt(one.scenario, text) })) : all
}

function ownSystemPrompt({ settings, root }: PlanContext<ToolCallSettings>): string | undefined {
  const { systemPrompt, systemPromptFile: file } = settings
  if (!file) return systemPrompt
  if (systemPrompt) throw new UsageError('give --system-prompt or --system-prompt-file, not both.')
  const text = readText(resolve(root, file), 'the system prompt').trim()
  if (!text) throw new UsageError(`${file} is empty. Write the system prompt in it.`)
  return text
}

/** The scenarios that the settings ask for. Those named by id are picked out by the runner. */
export async function selectScenarios(
  context: PlanContext<ToolCallSettings>,
): Promise<LoadedScenario[]> {
  const loaded = await allScenarios(context, selectedSets(context))
  const { categories } = context.settings
  return categories && !namedIds(context) ? inCategories(loaded, categories) : loaded
}

export function selectedSets(context: PlanContext<ToolCallSettings>): SetName[] {
  const named = namedIds(context)?.map(setOf)
  // An id that is not built in may be a slip, which is best corrected from the whole list.
  if (named) return SET_NAMES.filter((name) => named.includes(name) || named.includes(undefined))
  const { short, hardmode, categories = [] } = context.settings
  const hard = hardmode || categories.some((typed) => isCategoryNamed(HARD_MODE, typed))
  return SET_NAMES.filter((name) => ({ core: true, standard: !short, hard })[name])
}

function namedIds({ settings, wanted }: PlanContext<ToolCallSettings>): string[] | undefined {
  return (wanted ?? settings.cases?.map(parseCaseId))?.map((c) => c.scenario) ?? settings.scenarios
}

function inCategories(loaded: LoadedScenario[], typed: string[]): LoadedScenario[] {
  const used = loaded.flatMap(({ scenario }) => scenario.category ?? [])
  const known = [...new Set([...Object.keys(CATEGORIES), ...used])]
  const unknown = typed.find((name) => !known.some((category) => isCategoryNamed(category, name)))
  if (unknown !== undefined) {
    const names = unknown.length > 2 ? [...Object.values(CATEGORIES), ...used] : []
    const hint = didYouMean(unknown, names) || ` The categories are ${known.join(', ')}.`
    throw new UsageError(`there is no category ${unknown}.${hint}`)
  }
  return loaded.filter(({ scenario: { category = '' } }) =>
    typed.some((name) => isCategoryNamed(category, name)),
  )
}
