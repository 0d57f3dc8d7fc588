import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

/** Tests run the built command, as users do. */
export default function build() {
  const cwd = fileURLToPath(new URL('../..', import.meta.url))
  execFileSync(process.execPath, ['.ci/build.js'], { cwd, stdio: 'inherit' })
}
