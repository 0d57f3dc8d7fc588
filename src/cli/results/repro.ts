import { join } from 'node:path'
import { findingsOf } from '../../../reporters/page/group-findings.ts'
import { UsageError } from '../../errors.ts'
import { writeRepro } from '../../repro/write-repro.ts'
import { isPrivate } from '../../run/published.ts'
import type { RunRecord } from '../../run/record.ts'
import { plural } from '../../text/format.ts'
import { oneLine, printable } from '../../text/printable.ts'
import { shellCommand } from '../../text/shell.ts'
import { findFailures } from './find-case.ts'
import { type LibraryOptions, openLibrary, openNamedRun } from './run-library.ts'

type ReproOptions = LibraryOptions & { output: string }

export async function repro(words: readonly string[], options: ReproOptions): Promise<void> {
  const [typed, name = 'latest'] = words.toReversed()
  if (!options.output) throw new UsageError('-o needs the name of a folder.')
  const stored = openNamedRun(await openLibrary(options), name)
  const { cases, reruns, followUps = [] } = stored.record
  const all = { ...stored.record, cases: [...cases, ...followUps] }
  const failed = findFailures(all, typed ?? gravestFailure(stored.record), reruns)
  const result = failed.find(({ requests }) => requests) ?? failed[0]
  const lines = writeRepro(stored, result, options.output).flatMap((written, at) => {
    const count = plural(written.steps.flatMap(({ requests }) => requests).length, 'request')
    const command = `${shellCommand(['sh', join(written.folder, 'repro.sh')])} BASE_URL`
    return at === 0
      ? [
          `Wrote ${count} for ${result.id}, repro.sh and ISSUE.md to ${options.output}`,
          `Try it: ${command}`,
          'It exits with 1 when the bug shows, 0 when it does not, and 125 when it cannot tell.',
        ]
      : `Another trigger, ${oneLine(written.trigger ?? written.result.id)}: ${command}`
  })
  console.log(printable(lines.join('\n')))
  if (!isPrivate(result)) return
  console.error(
    printable(
      `Warning: ${options.output} holds text from your log, such as prompts and the files that the agent read. Read it before you share it.`,
    ),
  )
}

/** A defect that comes and goes may have struck only the gate's own small requests. */
function gravestFailure(record: RunRecord): string {
  const leads = findingsOf(record).map(({ lead }) => lead)
  const lead = [...leads, ...(record.followUps ?? [])].find(({ requests }) => requests)
  if (lead) return lead.id
  throw new UsageError(
    `The run ${record.id} has no finding to report. Name a case: tool-eval repro [RUN] CASE`,
  )
}
