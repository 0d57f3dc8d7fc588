import { resolve } from 'node:path'
import { ENDS, estimateBoots } from '../bisect/estimate.ts'
import { PASSES } from '../bisect/find-signal.ts'
import { launchTemplate } from '../bisect/index.ts'
import { readBaseline } from '../gate/baseline-file.ts'
import type { Case } from '../run/case.ts'
import { safeFileName } from '../run/run-folder.ts'
import { listRunIds, targetOfRunId } from '../run/stored-run.ts'
import { isRepeatable } from '../run/trial-count.ts'
import { estimateOffline } from '../session/estimate-run.ts'
import { planTarget } from '../session/plan-target.ts'
import type { Target } from '../settings/target.ts'
import { formatRoughTime, plural } from '../text/format.ts'
import { openIfReadable } from './results/run-library.ts'

/** Of a large model on one GPU. */
const USUAL_BOOT_SECONDS = 15 * 60
/** A server between the ends gets only the few cases that show the fault. */
const SECONDS_BETWEEN = 60
const RUNS_TO_LOOK_AT = 10

/** Prints what a bisection would cost. It launches nothing and writes no file. */
export async function printBisectCost(
  target: Target,
  { values, vary = [] }: { values?: readonly string[]; vary?: readonly string[] },
): Promise<void> {
  const { name, root, settings } = target
  launchTemplate(target, values)
  const plan = await planTarget(target)
  const measured = lastBootSeconds(target)
  const bootSeconds = measured ?? USUAL_BOOT_SECONDS
  const baseline = settings.baseline ? readBaseline(resolve(root, settings.baseline)) : undefined
  const secondsOf = (cases: Case[]): number =>
    estimateOffline({ cases, settings, baseline }).seconds
  const repeated = plan.cases.filter((testCase) => isRepeatable(testCase, plan.datasets))
  const secondsOnEnds = ENDS * secondsOf(plan.cases) + (PASSES - 1) * secondsOf(repeated)
  const boots = await estimateBoots((values ?? vary).length, values ? 'values' : 'flags')
  const seconds = boots.map((count) =>
    Math.round(count * bootSeconds + secondsOnEnds + (count - ENDS) * SECONDS_BETWEEN),
  )
  if (settings.json)
    return console.log(JSON.stringify({ target: name, boots, seconds, bootSeconds }))
  const range = (ends: number[]): string => [...new Set(ends)].join(' to ')
  const what = values ? plural(values.length, 'value') : plural(vary.length, 'flag')
  const lines = [
    `Bisecting ${what} would take ${range(boots)} boots and about ${range(seconds.map((each) => Math.ceil(each / 60)))} minutes.`,
    `  A boot: ${formatRoughTime(bootSeconds)}, ${measured ? "as in this target's last launch" : 'assumed, since this target has no launch on record'}.`,
    `  The two ends: ${formatRoughTime(secondsOnEnds)} for ${plural(plan.cases.length, 'case')}. Select fewer to save most of that.`,
    '  Every other server gets only the cases that show the fault.',
  ]
  console.log(lines.join('\n'))
}

function lastBootSeconds({ name, root, settings }: Target): number | undefined {
  const place = resolve(root, settings.outputDir)
  const own = listRunIds(place).filter((id) => targetOfRunId(id) === safeFileName(name))
  for (const id of own.slice(0, RUNS_TO_LOOK_AT)) {
    const milliseconds = openIfReadable(resolve(place, id))?.record.launch?.loadTimeMs
    if (milliseconds) return milliseconds / 1000
  }
  return undefined
}
