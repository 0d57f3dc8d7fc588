import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { ifUsable, UsageError } from '../errors.ts'
import { publicSettings } from '../settings/secrets.ts'
import type { Target } from '../settings/target.ts'
import { didYouMean } from '../text/nearest.ts'
import { entriesOfType, journalPath, readJournal } from './journal.ts'
import type { Shard } from './record.ts'
import { safeFileName } from './run-folder.ts'
import { otherSettings } from './same-run.ts'
import { listRunIds, targetOfRunId } from './stored-run.ts'

/** The folder of the run that the target's `resume` names. */
export function findRunToResume({ name, root, settings }: Target, shard?: Shard): string {
  const outputDir = resolve(root, settings.outputDir)
  const wanted = settings.resume || 'latest'
  const ids = listRunIds(outputDir)
  const isResumable = (id: string): boolean => {
    if (targetOfRunId(id) !== safeFileName(name)) return false
    const entries = readJournal(join(outputDir, id))
    const [start] = entriesOfType(entries, 'start')
    if (!start || start.header.shard?.index !== shard?.index) return false
    const misused = entriesOfType(entries, 'setup-failure').at(-1)?.failure.cause === 'usage'
    // People try the printed rerun command on an error before they resume the run that had it.
    const isRerun = start.header.settings.cases !== undefined && settings.cases === undefined
    return !misused && !isRerun
  }
  if (wanted === 'latest' || wanted === name) {
    const id = ids.find(isResumable)
    if (id) return join(outputDir, id)
    throw new UsageError(`there is no run of this target to resume in ${outputDir}. Drop --resume.`)
  }
  const path = resolve(root, wanted)
  const folders = [
    join(outputDir, ids.find((id) => id.slice(-6) === wanted) ?? wanted),
    path,
    ...(/\.jsonl?$/.test(path) ? [dirname(path)] : []),
  ]
  const folder = folders.find((candidate) => existsSync(journalPath(candidate)))
  if (folder) return folder
  const hint = didYouMean(wanted, ids) || " Give a run's id or folder."
  throw new UsageError(`there is no run ${wanted} to resume in ${outputDir}.${hint}`)
}

/**
 * The targets that an interrupted command never reached: they have no run with these settings,
 * while another target has. They start afresh, so that one `--resume` finishes the whole command.
 */
export function findUnreached(targets: readonly Target[], shard?: Shard): Target[] {
  const resuming = targets.filter(({ settings }) => settings.resume === 'latest')
  const unreached = resuming.filter((target) => !hasRunToResume(target, shard))
  return unreached.length < resuming.length ? unreached : []
}

function hasRunToResume(target: Target, shard?: Shard): boolean {
  const entries = ifUsable(() => readJournal(findRunToResume(target, shard))) ?? []
  return entriesOfType(entries, 'start').some(
    ({ header }) => otherSettings(header.settings, publicSettings(target.settings)).length === 0,
  )
}
