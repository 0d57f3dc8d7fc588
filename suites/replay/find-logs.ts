import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { globSync } from 'tinyglobby'
import { UsageError } from '../../src/errors.ts'
import type { PlanContext } from '../../src/run/suite.ts'
import type { ReplaySettings } from './definition.ts'

/** Each file, and whether the user named it. A folder stands for the JSON files under it. */
export function findLogs({ settings, root }: PlanContext<ReplaySettings>): Map<string, boolean> {
  if (!settings.replay) {
    throw new UsageError(
      'the replay suite needs a log. Add --replay with a file or a folder, such as ~/.claude/projects.',
    )
  }
  const logs = settings.replay.flatMap((given): [string, boolean][] => {
    // No shell has seen a path in a config file.
    const typed = given.replace(/^~(?=\/)/, homedir)
    const path = resolve(root, typed)
    const [cwd, pattern] = existsSync(path) ? [path, '**/*.{json,jsonl,ndjson,har}'] : [root, typed]
    const found = globSync(pattern, { cwd, absolute: true }).sort()
    return found.length > 0 ? found.map((file) => [file, false]) : [[path, true]]
  })
  return new Map(logs)
}
