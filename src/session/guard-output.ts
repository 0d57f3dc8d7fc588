import { EXIT } from '../run/exit-code.ts'

let isGuarded = false

/** Output that cannot be written must not end the run, and must not leave it green. */
export function guardOutput(): void {
  if (isGuarded) return
  isGuarded = true
  let lost = false
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      // A reader such as `head` may have seen enough, which costs neither the run nor its verdict.
      if (error.code === 'EPIPE' || lost) return
      lost = true
      if (stream !== process.stdout) return
      process.stderr.write(
        `Cannot write the output (${error.message}). Free some space, or send it elsewhere.\n`,
      )
    })
  }
  process.on('exit', () => {
    if (lost) process.exitCode ||= EXIT.unmeasured
  })
}
