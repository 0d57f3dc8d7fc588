import { basename } from 'node:path'
import { messageOf } from '../errors.ts'
import { mergeShards, type ShardReport } from '../run/merge-shards.ts'
import { newRunFolder } from '../run/run-folder.ts'
import { writeMergedFolder } from '../run/shard-files.ts'
import { concludeRecord } from '../session/conclude.ts'
import type { Target } from '../settings/target.ts'
import type { WatchedRun } from './watch-run.ts'

/** Gathers the shards that Vitest replays from blob reports into one run folder. */
export function watchMerge(target: Target): WatchedRun {
  const folder = newRunFolder(target)
  const reports: ShardReport[] = []
  return {
    folder,
    follow: () => () => {},
    moduleEnded(module) {
      const report = module.meta().toolEvalShard
      // A shard that failed before its journal began is as good as missing.
      if (report && (report.entries.length > 0 || module.ok())) reports.push(report)
    },
    conclude(interrupted) {
      const entries = mergeShards(reports, basename(folder))
      if (entries.length === 0) return undefined
      try {
        writeMergedFolder(folder, entries, reports)
      } catch (error) {
        entries.push({
          type: 'warning',
          message: `cannot save the merged run: ${messageOf(error)}`,
        })
      }
      const record = concludeRecord(entries, interrupted)
      return record && { target, folder, record }
    },
  }
}
