import { renderConversation } from '../../../reporters/terminal/conversation.ts'
import { optionsFor } from '../../../reporters/terminal/style.ts'
import { UsageError } from '../../errors.ts'
import type { CaseResult } from '../../run/result.ts'
import { baselineRunOf, sourceOf } from '../../session/write-pages.ts'
import { listSome } from '../../text/list-some.ts'
import { oneLine } from '../../text/printable.ts'
import { findCases } from './find-case.ts'
import { type LibraryOptions, openLibrary, openNamedRun } from './run-library.ts'

export async function show(words: readonly string[], options: LibraryOptions): Promise<void> {
  const [typed, name = 'latest'] = words.toReversed()
  if (!typed) throw new UsageError('Name the case: tool-eval show [RUN] CASE')
  const stored = openNamedRun(await openLibrary(options), name)
  const { cases, reruns = [] } = stored.record
  // The gate's reruns have trial numbers of their own.
  const matches = findCases({ ...stored.record, cases: [...cases, ...reruns] }, typed)
  const result = matches.find(({ outcome }) => outcome !== 'pass') ?? (matches[0] as CaseResult)
  const baseline = baselineRunOf(stored)
  const old = baseline && sourceOf(baseline)
  console.log(renderConversation(result, sourceOf(stored), old, optionsFor(process.stdout)))
  const others = matches.filter((match) => match !== result).map(({ id }) => id)
  if (others.length > 0) console.log(oneLine(`Other cases with that name: ${listSome(others, 6)}`))
}
