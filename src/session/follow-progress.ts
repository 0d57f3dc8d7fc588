import { basename } from 'node:path'
import type { Progress } from '../../reporters/terminal/progress.ts'
import { entriesOfType, followJournal, outlastsResume, standingEntries } from '../run/journal.ts'
import type { Target } from '../settings/target.ts'
import { plural } from '../text/format.ts'

const POLL_MS = 100

/**
 * Feeds the progress display from a run's journal, until the function that it returns is called.
 * Vitest's own events would not do: it can hold a result back until the next test ends.
 */
export function followProgress(target: Target, folder: string, progress: Progress): () => void {
  const readNew = followJournal(folder)
  // What a resumed run has done before is not progress.
  const earlier = standingEntries(readNew()).filter(outlastsResume)
  let ranNothing = false

  function poll(): void {
    for (const entry of readNew()) {
      if (entry.type === 'start')
        progress.start(target.name, entry.planned.length, target.settings.simulator)
      if (entry.type === 'resume') {
        const kept = entriesOfType(earlier, 'case').length
        const planned = entriesOfType(earlier, 'start')[0]?.planned.length ?? 0
        progress.note(
          target.name,
          `resuming ${basename(folder)} with ${plural(kept, 'result')} kept`,
        )
        progress.start(target.name, planned - kept, target.settings.simulator)
      }
      if (entry.type === 'rerun') {
        const { id, cause, outcome } = entry.result
        progress.busy(
          target.name,
          `${target.settings.update ? 'repeat' : 'rerun to confirm'}: ${id} ${cause ?? outcome}`,
        )
      }
      if (entry.type === 'estimate') progress.expect(target.name, entry.seconds, entry.text)
      if (entry.type === 'setup-failure') ranNothing = true
      if (entry.type === 'case' && !ranNothing) progress.caseEnded(target.name, entry.result)
      if (entry.type === 'note')
        progress[entry.transient ? 'busy' : 'note'](target.name, entry.text)
    }
  }

  const timer = setInterval(poll, POLL_MS).unref()
  return () => {
    clearInterval(timer)
    poll()
  }
}
