import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { InfraError, UsageError } from '../../src/errors.ts'
import { createMemo } from '../../src/memoize.ts'
import type { CaseContext, CaseSpec, Verdict } from '../../src/run/case.ts'
import type { PlanContext } from '../../src/run/suite.ts'
import { shellCommand } from '../../src/text/shell.ts'
import { flagValue, shellWords } from '../../src/text/shell-words.ts'
import type { HarborSettings } from './definition.ts'
import { checksumOf, findTasks } from './find-tasks.ts'
import { requireDocker, runHarbor } from './harbor.ts'
import { judge, timedOut } from './judge.ts'
import { readTrials, type Trial, taskId } from './trial.ts'

const DEFAULT_TASKS = 'terminal-bench@2.0'

/** Each task is a Harbor job of its own, so that resume, shards and limits need nothing of Harbor. */
export async function planTasks({
  settings,
  root,
}: PlanContext<HarborSettings>): Promise<{ label: string; specs: CaseSpec[] }> {
  const { harborTasks: label = DEFAULT_TASKS, header, baseUrl } = settings
  if (header || /[@?]/.test(baseUrl ?? '')) {
    throw new UsageError(
      'Harbor saves its options in plain text, so terminal-bench takes no --header and no ' +
        'credentials in the URL. Give a key with --api-key.',
    )
  }
  const extra = shellWords(settings.harborArgs ?? '')
  const once = createMemo<void>()
  const specs: CaseSpec[] = []
  for (const task of await findTasks(label, root)) {
    specs.push({
      scenario: taskId(task),
      title: 'solves the task in a terminal',
      revision: (await checksumOf(task)) ?? 'unknown',
      prepare: () => once('tools', () => checkTools(extra)),
      run: (context) => runTask({ task, extra, root }, context),
    })
  }
  return { label, specs }
}

async function checkTools(extra: string[]): Promise<void> {
  const { ok, said } = await runHarbor(['--version'], {})
  if (!ok) throw new UsageError(`"harbor --version" failed (${said}). Install Harbor again.`)
  const sandbox = flagValue(extra, '-e', '--env') ?? 'docker'
  if (sandbox === 'docker') await requireDocker()
}

interface HarborJob {
  task: string
  extra: string[]
  root: string
}

async function runTask(job: HarborJob, context: CaseContext<HarborSettings>): Promise<Verdict> {
  const { harborTimeoutMultiplier: multiplier, harborRerunTimeouts: longer } = context.settings
  const trials = await runJob(job, multiplier, context)
  const unsolved = trials.some((trial) => timedOut(trial) && (trial.reward ?? 0) < 1)
  if (!unsolved || !longer) return judge(trials, context)
  context.warn(`the agent timed out, and the task ran again with ${longer} times the limit`)
  return judge(await runJob(job, (multiplier ?? 1) * longer, context), context)
}

async function runJob(
  { task, extra, root }: HarborJob,
  multiplier: number | undefined,
  context: CaseContext<HarborSettings>,
): Promise<Trial[]> {
  const { server, settings, signal } = context
  const name = `${taskId(task)}-${randomUUID().slice(0, 8)}`
  const args = [
    ...['run', '-y', '-q', '-p', task, '-a', 'terminus-2', '-m', `openai/${server.facts.model}`],
    ...agentOptions(context).flatMap((option) => ['--ak', option]),
    ...(multiplier ? ['--agent-timeout-multiplier', String(multiplier)] : []),
    ...['-n', '1', '-k', '1', '--job-name', name, ...extra],
  ]
  // The job's folder goes beside its command, in the run's folder.
  const command = context.attach(`${name}.txt`, `${shellCommand(['harbor', ...args])}\n`)
  const jobs = dirname(resolve(root, command))
  // Always set, so that a real OpenAI key in the environment cannot reach the target.
  const env = { OPENAI_API_KEY: settings.apiKey ?? 'none' }
  const { said } = await runHarbor([...args, '-o', jobs], { cwd: root, env, signal })
  const trials = existsSync(join(jobs, name)) ? readTrials(join(jobs, name)) : []
  if (trials.length > 0) return trials
  throw new InfraError('harness-error', `Harbor ran no trial (${said}).`)
}

/** The target's address and sampling settings, as the Terminus 2 agent takes them. */
function agentOptions({ server, trial }: CaseContext<HarborSettings>): string[] {
  const { sampling, extraBody, maxTokens } = server.client.complete(
    { messages: [] },
    { trial, cache: 'shared' },
  )
  const { seed, temperature, topP, topK, minP } = sampling
  const window = server.facts.contextSize
  const options = {
    api_base: server.connection.url,
    temperature,
    model_info: window && {
      max_input_tokens: window - maxTokens,
      max_output_tokens: maxTokens,
      input_cost_per_token: 0,
      output_cost_per_token: 0,
    },
    llm_call_kwargs: {
      max_tokens: maxTokens,
      extra_body: { seed, top_p: topP, top_k: topK, min_p: minP, ...extraBody },
    },
  }
  return Object.entries(options)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([key, value]) => `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`)
}
