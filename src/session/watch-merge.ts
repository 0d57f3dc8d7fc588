import { basename } from 'node:path'
import { messageOf } from '../errors.ts'
import { mergeShards, type ShardReport } from '../run/merge-shards.ts'
import { newRunFolder } from '../run/run-folder.ts'
import { writeMergedFolder } from '../run/shard-files.ts'
import type { Target } from '../settings/target.ts'
import { concludeRecord } from './conclude.ts'
import type { WatchedRun } from './watch-run.ts'

/** Gathers the shards that Vitest replays from blob reports into one run folder. */
export function watchMerge(target: Target): WatchedRun {
  const folder = newRunFolder(target)
  const reports: ShardReport[] = []
  return {
    target,
    folder,
    follow: () => () => {},
    ended({ shard }) {
      if (shard) reports.push(shard)
      return shard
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
