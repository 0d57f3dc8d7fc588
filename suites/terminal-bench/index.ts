import { digest } from '../../src/digest.ts'
import { perRun } from '../../src/memoize.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext, Suite } from '../../src/run/suite.ts'
import type { HarborSettings } from './definition.ts'
import { planJobs } from './read-jobs.ts'
import { planTasks } from './run-tasks.ts'

/** `model` is that of a finished job. A task's revision is its checksum, however it ran. */
const load = perRun(
  (
    context: PlanContext<HarborSettings>,
  ): Promise<{ label: string; specs: CaseSpec[]; model?: string }> =>
    context.dataset.length > 0 ? planJobs(context.dataset) : planTasks(context),
)

export const suite: Suite<HarborSettings> = {
  async plan(context) {
    const { parallel, suiteParallel } = context.settings
    // Each task takes a sandbox on this machine, which no measure of the server can allow for.
    const alone = (parallel === 'auto' && !suiteParallel?.['terminal-bench']) || undefined
    return (await load(context)).specs
      .map((spec) => ({ ...spec, alone }))
      .sort((a, b) => a.scenario.localeCompare(b.scenario, 'en'))
  },
  async describeData(context) {
    const { label, specs } = await load(context)
    const tasks = specs.map(({ scenario, revision }) => `${scenario} ${revision}`)
    return { label, hash: digest(tasks.sort()) }
  },
  recordedModel: async (context) => (await load(context)).model,
}
