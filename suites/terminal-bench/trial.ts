import { existsSync, readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { parseRow } from '../../src/files/json-lines.ts'
import { readText } from '../../src/files/read-text.ts'
import { textAt, tryParseJson, valueAt } from '../../src/json.ts'

const count = z.number().nullish()

const resultSchema = z.object({
  task_name: z.string().min(1),
  task_checksum: z.string().nullish(),
  agent_info: z.object({ model_info: z.object({ name: z.string() }).nullish() }).nullish(),
  agent_result: z.object({ n_input_tokens: count, n_output_tokens: count }).nullish(),
  agent_execution: z
    .object({ started_at: z.string().nullish(), finished_at: z.string().nullish() })
    .nullish(),
  verifier_result: z.object({ rewards: z.record(z.string(), z.number()).nullish() }).nullish(),
  exception_info: z
    .object({ exception_type: z.string(), exception_message: z.string().nullish() })
    .nullish(),
})

/** One attempt at one task. Its reward and its exception are independent. */
export interface Trial {
  folder: string
  task: string
  checksum?: string
  model?: string
  reward: number | null
  exception?: { type: string; message: string }
  agentSeconds?: number
  inputTokens?: number | null
  outputTokens?: number | null
}

/** A task's name as a scenario id. A registry puts its organisation before the name. */
export function taskId(name: string): string {
  return basename(name).replace(/^[^\p{L}\p{N}]|[^\p{L}\p{N}_.+-]+/gu, '_')
}

/** The job's own `result.json` lists no trials, so its folders are walked. */
export function readTrials(job: string): Trial[] {
  return readdirSync(job)
    .sort()
    .flatMap((name) => readTrial(join(job, name)) ?? [])
}

function readTrial(folder: string): Trial | undefined {
  const path = join(folder, 'result.json')
  if (!existsSync(path)) return readUnfinished(folder)
  const json = tryParseJson(readText(path, "Harbor's result"))
  if (valueAt(json, 'n_total_trials') !== undefined) return undefined
  const result = parseRow(resultSchema, json, path, "It is not a Harbor trial's result.")
  const { exception_info: thrown, agent_execution: timing } = result
  const rewards = result.verifier_result?.rewards ?? {}
  const [first, ...others] = Object.values(rewards)
  const elapsed = Date.parse(timing?.finished_at ?? '') - Date.parse(timing?.started_at ?? '')
  return {
    folder,
    task: taskId(result.task_name),
    checksum: result.task_checksum ?? undefined,
    model: result.agent_info?.model_info?.name,
    reward: rewards.reward ?? (others.length === 0 ? first : null) ?? null,
    exception: thrown
      ? { type: thrown.exception_type, message: thrown.exception_message ?? '' }
      : undefined,
    agentSeconds: Number.isNaN(elapsed) ? undefined : elapsed / 1000,
    inputTokens: result.agent_result?.n_input_tokens,
    outputTokens: result.agent_result?.n_output_tokens,
  }
}

/** A trial that was stopped has a config and no result. Leaving it out would flatter the job. */
function readUnfinished(folder: string): Trial | undefined {
  const path = join(folder, 'config.json')
  if (!existsSync(path) || !basename(folder).includes('__')) return undefined
  const task = valueAt(tryParseJson(readText(path, "Harbor's config")), 'task')
  const name = textAt(task, 'name') ?? textAt(task, 'path') ?? basename(folder).split('__')[0]
  return { folder, task: taskId(name ?? ''), reward: null }
}
