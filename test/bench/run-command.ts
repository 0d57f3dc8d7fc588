import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const CLI = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url))

/** Runs the built command in an empty folder, and gives its record whatever its exit code. */
export async function runCommand(args) {
  const cwd = mkdtempSync(join(tmpdir(), 'tool-eval-bench-'))
  try {
    return await new Promise((resolve, reject) => {
      const options = { cwd, maxBuffer: 2 ** 28 }
      execFile(process.execPath, [CLI, ...args, '--json'], options, (error, stdout) =>
        stdout ? resolve(JSON.parse(stdout)) : reject(error),
      )
    })
  } finally {
    rmSync(cwd, { recursive: true, force: true })
  }
}
