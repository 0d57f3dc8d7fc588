#!/usr/bin/env node
import { CommanderError } from 'commander'
import { registerBuiltIns } from '../../suites/index.ts'
import { isUsageError } from '../errors.ts'
import { EXIT } from '../run/exit-code.ts'
import { guardOutput } from '../session/guard-output.ts'
import { printable } from '../text/printable.ts'
import { inOurSpelling } from './peer-spellings.ts'
import { createProgramFor } from './program.ts'

guardOutput()
registerBuiltIns()

try {
  const words = inOurSpelling(process.argv.slice(2))
  await (await createProgramFor(words)).parseAsync(words, { from: 'user' })
} catch (error) {
  if (error instanceof CommanderError) {
    // Commander has printed its own message, or the help.
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage
  } else if (isUsageError(error)) {
    console.error(printable(error.message))
    process.exitCode = EXIT.usage
  } else {
    // An uncaught error would exit with 1, which says that a case failed.
    console.error(error)
    process.exitCode = EXIT.unmeasured
  }
}
