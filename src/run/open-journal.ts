import { isUsageError, messageOf, PlainError, UsageError } from '../errors.ts'
import { lockFolder } from './folder-lock.ts'
import { appendToJournal, type JournalEntry } from './journal.ts'
import { makeRunFolder } from './run-folder.ts'

interface JournalWriter {
  /** It never throws, so that a result that could not be saved is still reported. */
  write(entry: JournalEntry): void
  /** Throws once a write has failed, since more work would only be lost. */
  check(): void
  release(): void
}

/** Takes a run's folder for this process, and makes it if it is new. */
export function openJournal(folder: string): JournalWriter {
  let release: () => void
  try {
    makeRunFolder(folder)
    release = lockFolder(folder)
  } catch (error) {
    if (isUsageError(error)) throw error
    throw new UsageError(
      `cannot write the run's folder (${messageOf(error)}). Give another with --output-dir.`,
    )
  }

  let failure: string | undefined
  return {
    release,
    write(entry) {
      try {
        // A failed write may have torn a line, which would swallow the next.
        if (failure === undefined) appendToJournal(folder, entry)
      } catch (error) {
        failure = messageOf(error)
      }
    },
    check() {
      if (failure === undefined) return
      throw new PlainError(
        'DiskError',
        `cannot write the run's journal (${failure}), so the run stopped. Free some space and add --resume.`,
      )
    },
  }
}
