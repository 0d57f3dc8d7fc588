import { join, resolve } from 'node:path'
import { digest } from '../digest.ts'
import { isUsageError, UsageError } from '../errors.ts'
import { refuseOthersFiles, writeRepro } from '../repro/write-repro.ts'
import type { StoredRun } from '../run/stored-run.ts'
import { planTarget } from '../session/plan-target.ts'
import { secretsInCommand } from '../settings/command-secrets.ts'
import { planLaunch } from '../settings/recipe/apply.ts'
import { createRedactor } from '../settings/secrets.ts'
import type { Target } from '../settings/target.ts'
import { plural, shorten } from '../text/format.ts'
import { oneLine } from '../text/printable.ts'
import { type BisectAnswer, bisectFlags, bisectValues } from './bisect.ts'
import { type BootOutcome, InconclusiveSearch } from './compare-ends.ts'
import { describeAnswer, describeSignal } from './describe.ts'
import { fillWithFlags, hasPlaceholder } from './fill-command.ts'
import { idsOf } from './find-signal.ts'
import { createLauncher } from './launcher.ts'
import { openMemory } from './memory.ts'

export interface Bisection {
  /** Its launch command has `{}` in it. */
  target: Target
  /** One of the two is given. */
  values?: readonly string[]
  vary?: readonly string[]
  /** The folder for the bug report. By default one in the output folder. */
  output?: string
  signal: AbortSignal
  say(text: string): void
}

/** What `--json` prints. The keys of the mode that was used are `null` when there is no answer. */
export interface BisectResult
  extends Partial<Omit<BisectAnswer, 'firstBad' | 'lastGood' | 'culprits'>> {
  firstBad?: string | null
  lastGood?: string | null
  culprits?: string[] | null
  status: 'found' | 'inconclusive'
  summary: string
  monotonic?: boolean
  boots: number
  steps: BootOutcome[]
  repro: string | null
}

export async function bisect(bisection: Bisection): Promise<BisectResult> {
  const { target, values, vary = [], signal } = bisection
  const { settings, root } = target
  const template = launchTemplate(target, values)
  const redact = createRedactor(settings, secretsInCommand(fillWithFlags(template, values ?? vary)))
  const say = (text: string): void => bisection.say(redact(text))
  const plan = await planTarget(target)
  const { json: _json, resume: _resume, wait: _wait, ...conditions } = settings
  const revisions = plan.cases.map(({ id, revision }) => [id, revision])
  const key = digest([target.name, template, values, vary, conditions, revisions])
  const folder = resolve(root, settings.outputDir, `bisect-${key}`)
  const output = bisection.output ?? join(folder, 'repro')
  refuseOthersFiles(output)

  const memory = openMemory(folder)
  if (memory.inherited > 0) say(`Resuming after ${plural(memory.inherited, 'boot')}.`)
  const launcher = createLauncher({ target, plan, memory, signal, say, redact })
  const steps: BootOutcome[] = []
  const onStep = (step: BootOutcome): void => {
    steps.push(step)
    say(`  ${step.state}: ${step.name} (${shorten(oneLine(step.detail), 300)})`)
  }
  const search = { template, launcher, cases: idsOf(plan.cases), onStep }
  const progress = () => ({ boots: launcher.boots(), steps })
  try {
    const answer = redact(await (values ? bisectValues(search, values) : bisectFlags(search, vary)))
    const conclusion = describeAnswer(answer)
    const [repro, lack] = tryRepro(launcher.open(answer.run), answer, output, conclusion.join(' '))
    const summary = [...conclusion, ...describeSignal(answer), ...(lack ? [lack] : [])].join('\n')
    memory.forget()
    const monotonic = answer.goodAgain.length === 0
    return { status: 'found', ...answer, monotonic, summary, ...redact(progress()), repro }
  } catch (error) {
    if (!(error instanceof InconclusiveSearch)) throw error
    memory.forget()
    const blank = values ? { firstBad: null, lastGood: null } : { culprits: null }
    const found = redact({ summary: error.message, ...progress() })
    return { status: 'inconclusive', ...blank, monotonic: error.monotonic, ...found, repro: null }
  }
}

export function launchTemplate({ settings, root }: Target, values: Bisection['values']): string {
  const template = planLaunch(settings, root).command
  if (template && hasPlaceholder(template)) return template
  throw new UsageError(
    `bisect needs a launch command with {} where each ${values ? 'value goes' : 'set of flags goes'}, as in --launch '${values ? 'docker run --rm -p 8000:8000 vllm/vllm-openai:{} MODEL' : 'vllm serve MODEL {}'}'.`,
  )
}

/** Gives the folder, or why there is none. The answer stands either way. */
function tryRepro(
  stored: StoredRun,
  { signal }: BisectAnswer,
  output: string,
  cause: string,
): [string | null, string?] {
  const { cases, reruns = [], diagnoses } = stored.record
  const failed = [...cases, ...reruns].filter(
    ({ id, requests }) => requests && signal.cases.includes(id),
  )
  const explained = failed.find(({ id }) => diagnoses?.some((found) => found.case === id))
  const result = explained ?? failed.find((tried) => tried.cause === signal.symptom) ?? failed[0]
  if (!result)
    return [null, `No request failed outright, so there is no bug report. See ${stored.folder}`]
  try {
    writeRepro(stored, result, output, cause)
    return [output]
  } catch (error) {
    if (!isUsageError(error)) throw error
    return [null, `There is no bug report: ${error.message}`]
  }
}
