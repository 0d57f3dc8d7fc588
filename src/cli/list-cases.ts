import { resolve } from 'node:path'
import { renderTable } from '../../reporters/terminal/table.ts'
import { categoryLabel } from '../categories.ts'
import { ifUsable } from '../errors.ts'
import { readBaselineIfAny } from '../gate/baseline-file.ts'
import { pick } from '../pick.ts'
import { ASSUMED_WINDOW, estimatePrefill } from '../run/estimate.ts'
import { createRunRedactor } from '../run/run-redactor.ts'
import { describeEstimate, estimateOffline } from '../session/estimate-run.ts'
import { planTarget } from '../session/plan-target.ts'
import { publicUrl } from '../settings/base-url.ts'
import { secretsInCommand } from '../settings/command-secrets.ts'
import { planLaunch } from '../settings/recipe/apply.ts'
import type { Target } from '../settings/target.ts'
import { significant } from '../stats/summary.ts'
import { formatCount, formatLength, plural } from '../text/format.ts'
import { oneLine } from '../text/printable.ts'
import { joinLines } from '../text/shell-words.ts'
import { loadTargets, type RunRequest } from './run-targets.ts'

const LISTED_KEYS = ['id', 'suite', 'scenario', 'pressure', 'trial', 'title', 'category'] as const

/** Prints the cases that a run would hold, in order. It contacts no server and writes no file. */
export async function listCases(request: RunRequest): Promise<void> {
  for (const target of await loadTargets(request)) {
    const { name, settings } = target
    const plan = await planTarget(target)
    for (const warning of plan.warnings ?? []) console.error(oneLine(`${name}: ${warning}`))
    const window = settings.contextSize ?? ASSUMED_WINDOW
    const estimatedPrefill = significant(estimatePrefill(plan.cases, settings.cache, window), 2)
    const file = settings.baseline && resolve(target.root, settings.baseline)
    const baseline = file ? ifUsable(() => readBaselineIfAny(file)) : undefined
    const estimate = estimateOffline({ cases: plan.cases, settings, baseline })
    const estimatedSeconds = Math.round(estimate.seconds)
    const launch = launchFacts(target)
    if (settings.json) {
      const cases = plan.cases.map((testCase) => pick(testCase, LISTED_KEYS))
      console.log(
        JSON.stringify({ target: name, cases, estimatedSeconds, estimatedPrefill, launch }),
      )
      continue
    }
    const rows = plan.cases.map(({ id, category = '', title }) =>
      [id, categoryLabel(category), title].map(oneLine),
    )
    const isAssumed = !settings.contextSize && plan.cases.some(({ pressure }) => pressure)
    const assumed = ` That assumes a window of ${formatLength(window)}: give --context-size.`
    const lines = [
      `${name}: ${plural(rows.length, 'case')} would run.`,
      `  Estimated time: ${describeEstimate(estimate)}.`,
      `  Estimated prefill: about ${formatCount(estimatedPrefill)} uncached tokens.${isAssumed ? assumed : ''}`,
      ...Object.entries(launch ?? {}).map(([fact, value]) => `  ${fact}: ${value}`),
    ]
    console.log(renderTable(rows, 3))
    console.log(lines.map((line) => line.replace(/\S.*/s, oneLine)).join('\n'))
  }
}

/** What a recipe or a launch command made of the target. */
function launchFacts({ settings, root }: Target): Record<string, unknown> | undefined {
  const { recipe, command = recipe?.command } = planLaunch(settings, root)
  if (!recipe && !command) return undefined
  const redact = createRunRedactor(settings, secretsInCommand(command, recipe?.env))
  return redact({
    recipe: settings.recipe,
    address: settings.baseUrl && publicUrl(settings.baseUrl),
    model: settings.model,
    window: settings.contextSize,
    container: recipe?.container,
    command: command && joinLines(command),
  })
}
