import { join } from 'node:path'
import { UsageError } from '../../errors.ts'
import { didNotPass } from '../../isolate/experiment.ts'
import { writeRepro } from '../../repro/write-repro.ts'
import { plural } from '../../text/format.ts'
import { printable } from '../../text/printable.ts'
import { shellCommand } from '../../text/shell.ts'
import { findCases } from './find-case.ts'
import { type LibraryOptions, openLibrary, openNamedRun } from './run-library.ts'

export interface ReproOptions extends LibraryOptions {
  output: string
}

export async function repro(words: readonly string[], options: ReproOptions): Promise<void> {
  const [typed, name = 'latest'] = words.toReversed()
  if (!typed) throw new UsageError('Name the case: tool-eval repro [RUN] CASE -o DIR')
  if (!options.output) throw new UsageError('-o needs the name of a folder.')
  const stored = openNamedRun(await openLibrary(options), name)
  const { record } = stored
  const matches = findCases(record, typed)
  // The gate may have seen a case fail only when it ran it again.
  const reruns = record.reruns?.filter(({ id }) => matches.some((match) => match.id === id)) ?? []
  const failed = [...matches, ...reruns].filter(didNotPass)
  const result = failed.find(({ requests }) => requests) ?? failed[0]
  if (!result) {
    const red = [...new Set(record.cases.filter(didNotPass).map(({ id }) => id))]
    const hint = red.length > 0 ? `These did: ${red.slice(0, 5).join(', ')}.` : 'No case did.'
    throw new UsageError(`${typed} did not fail in the run ${record.id}. ${hint}`)
  }
  const { steps } = writeRepro(stored, result, options.output)
  const count = plural(steps.flatMap(({ requests }) => requests).length, 'request')
  const command = shellCommand(['sh', join(options.output, 'repro.sh')])
  console.log(
    printable(
      `Wrote ${count} for ${result.id}, repro.sh and ISSUE.md to ${options.output}\nTry it: ${command} BASE_URL`,
    ),
  )
}
