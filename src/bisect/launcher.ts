import { join, resolve } from 'node:path'
import { z } from 'zod'
import { readBaseline } from '../gate/baseline-file.ts'
import { collectKeptData, withKeptData } from '../gate/kept-data.ts'
import type { Case } from '../run/case.ts'
import { untrialledId } from '../run/case-id.ts'
import { entriesOfType, readJournal } from '../run/journal.ts'
import type { Plan } from '../run/plan.ts'
import { RECORD_FILE } from '../run/run-folder.ts'
import { readRecord, type StoredRun } from '../run/stored-run.ts'
import { isRepeatable, isSampled } from '../run/trial-count.ts'
import { applyRecipe } from '../settings/recipe/apply.ts'
import type { Settings } from '../settings/schema.ts'
import { publicSettings, type Redact } from '../settings/secrets.ts'
import { type Target, toFlag } from '../settings/target.ts'
import { type Boot, type BootOptions, boot } from './boot.ts'
import type { Memory } from './memory.ts'
import type { Signal } from './signal.ts'
import { type GoodEnd, measureBy } from './symptoms.ts'

/** One server to try: a value, or a set of flags. */
export interface Candidate {
  /** Tells it from the others, and holds no secret. */
  key: string
  name: string
  command: string
}

export interface LauncherOptions {
  target: Target
  plan: Plan
  memory: Memory
  signal: AbortSignal
  say(text: string): void
  redact: Redact
}

interface BootJob<T> extends Pick<BootOptions<T>, 'work' | 'shown'> {
  /** Tells apart the boots of one candidate. */
  purpose: string
  schema: z.ZodType<T>
  /** By default the whole selection runs. */
  signal?: Signal
}

/** Boots candidates under equal conditions, each once for a purpose. */
export interface Launcher {
  /** How many so far, with those of an interrupted attempt. */
  boots(): number
  methodOf(id: string): Signal['method']
  launch<T>(candidate: Candidate, job: BootJob<T>): Promise<Boot<T>>
  /** Makes this run the measure of all later ones. */
  adopt(run: string): GoodEnd
  open(run: string): StoredRun
}

/** It is read from a file, and names a folder. */
const runId = z.string().regex(/^\d{8}-\d{6}-[\w.@-]+$/)

export function createLauncher({
  target,
  plan,
  memory,
  signal,
  say,
  redact,
}: LauncherOptions): Launcher {
  const { root, settings } = target
  const baseline = settings.baseline ? readBaseline(resolve(root, settings.baseline)) : undefined
  let kept = new Map(withKeptData(plan, baseline, settings).map(({ id, kept }) => [id, kept]))
  let contextSize = settings.contextSize ?? baseline?.pinnedContextSize ?? undefined
  let isRecording = !baseline
  let boots = 0
  const methods = new Map(plan.cases.map((testCase) => [testCase.id, methodFor(testCase)]))

  function methodFor(testCase: Case): Signal['method'] {
    if (isRepeatable(testCase, plan.datasets)) return 'repeated'
    if (testCase.selfChecked) return 'once'
    return isSampled(testCase, plan.datasets) ? 'majority' : 'once'
  }

  function targetFor({ name, command }: Candidate): Target {
    const own: Settings = {
      ...settings,
      ...{ baseline: undefined, minScore: undefined, resume: undefined },
      launch: command,
      update: isRecording,
      contextSize,
      label: { ...settings.label, bisect: redact(name) },
    }
    const at = target.rerunFlags.indexOf('--launch')
    const others = at < 0 ? target.rerunFlags : target.rerunFlags.toSpliced(at, 2)
    const rerunFlags = [...others, ...toFlag('launch', publicSettings(own).launch)]
    return { ...target, settings: applyRecipe(own, root), rerunFlags }
  }

  function open(run: string): StoredRun {
    const folder = resolve(root, settings.outputDir, run)
    return { folder, record: readRecord(join(folder, RECORD_FILE)) }
  }

  return {
    boots: () => boots,
    open,
    methodOf: (id) => methods.get(id) ?? 'repeated',
    async launch<T>(candidate: Candidate, job: BootJob<T>) {
      const schema = z.union([
        z.object({ run: runId, problem: z.string() }),
        z.object({ run: runId, found: job.schema }),
      ]) as z.ZodType<Boot<T>>
      const pick = (cases: Case[]): Case[] => {
        const { cases: wanted, inOrder } = job.signal ?? {}
        const last = cases.findLastIndex(({ id }) => wanted?.includes(id) ?? true)
        return cases
          .filter(({ id }, at) => (inOrder || !wanted ? at <= last : wanted.includes(id)))
          .map((testCase) => ({ ...testCase, kept: kept.get(testCase.id) }))
      }
      const done = await memory.step(`${job.purpose} ${candidate.key}`, schema, () => {
        say(`Boot ${boots + 1}: ${candidate.name}`)
        return boot({
          target: targetFor(candidate),
          pick,
          signal,
          work: job.work,
          shown: job.shown,
        })
      })
      boots++
      return done
    },
    adopt(run) {
      const { folder, record } = open(run)
      if (isRecording) {
        const entries = readJournal(folder)
        const tries = [...entriesOfType(entries, 'case'), ...entriesOfType(entries, 'rerun')]
        const data = collectKeptData(tries)
        const valuesOf = (id: string): unknown[] | undefined =>
          data.get(untrialledId(id))?.flatMap(({ trials, value }) => Array(trials).fill(value))
        kept = new Map(plan.cases.map(({ id }) => [id, valuesOf(id)]))
      }
      isRecording = false
      // Servers pick their window from the memory that is free, and the levels must not move with it.
      if (record.cases.some(({ pressure }) => pressure !== null)) {
        contextSize ??= record.server.contextSize ?? undefined
      }
      return measureBy([...record.cases, ...(record.reruns ?? [])])
    },
  }
}
