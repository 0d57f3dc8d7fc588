import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { globSync } from 'tinyglobby'
import { onTestFinished } from 'vitest'
import { parse } from 'yaml'
import { shellCommand } from '../../src/text/shell.ts'
import { freePort } from '../live/llama-server.ts'
import { createProject, ROOT } from './project.ts'

const page = readFileSync(join(ROOT, 'docs/ci.md'), 'utf8')
const blocks = [...page.matchAll(/^```\w+\n(?:#|\/\/) ([\w./-]+)\n(.*?)^```/gms)]

/** The files that docs/ci.md gives, by name. */
export const CI_FILES = Object.fromEntries(blocks.map(([, name, text]) => [name, text]))

/**
 * Stands in for Docker. An image is a script in images/ that takes a port, and a container is a
 * folder in containers/ with its image, its port and, while it runs, its process id.
 */
const DOCKER = `#!/bin/sh
cd "$BOX/containers" || exit 1
verb=$1; shift
for last; do :; done
halt() {
  [ -f "$1/pid" ] || return 0
  kill "$(cat "$1/pid")" 2>/dev/null
  while curl -s -o /dev/null "http://127.0.0.1:$(cat "$1/port")/health"; do sleep 0.2; done
  rm "$1/pid"
}
boot() { sh "../images/$(cat "$1/image")" "$(cat "$1/port")" >"$1/log" 2>&1 </dev/null & echo $! >"$1/pid"; }
case $verb in
  pull) test -f "../images/$1" ;;
  image) echo "$last" ;;
  inspect) cat "$last/image" ;;
  stop) halt "$1" ;;
  start) test -d "$1" && { [ -f "$1/pid" ] || boot "$1"; } ;;
  rename) test -d "$1" && test ! -d "$2" && mv "$1" "$2" ;;
  rm) for name; do case $name in -*) ;; *) halt "$name"; rm -rf "$name" ;; esac; done ;;
  run)
    while [ ! -f "../images/$1" ]; do
      case $1 in --detach) detach=1 ;; --name) name=$2 ;; --publish) port=\${2%:*} ;; esac
      shift
    done
    [ -n "$detach" ] || exec sh "../images/$1" "\${port#*:}"
    mkdir "$name" && echo "$1" >"$name/image" && echo "\${port#*:}" >"$name/port" && boot "$name" ;;
esac
`

/** A box that is set up as docs/ci.md says, on free ports. `images` give a server's words, less its port. */
export async function setUpBox(images, settings) {
  const [production, candidate] = [await freePort(), await freePort()]
  const local = (text) =>
    text
      .replaceAll('localhost:8000', `127.0.0.1:${production}`)
      .replaceAll('publish 8000:', `publish ${production}:`)
      .replaceAll('localhost:8888', `127.0.0.1:${candidate}`)
      .replaceAll(':8888:', `:${candidate}:`)
  const project = createProject({
    ...Object.fromEntries(Object.entries(CI_FILES).map(([name, text]) => [name, local(text)])),
    ...Object.fromEntries(
      Object.entries(images).map(([name, words]) => [
        `images/${name}`,
        `exec ${shellCommand(words)} --port "$1"`,
      ]),
    ),
    'containers/.keep': '',
    'bin/docker': DOCKER,
    // The packages are linked in already.
    'bin/npm': '#!/bin/sh\n',
  })
  for (const name of ['docker', 'npm']) chmodSync(join(project.dir, 'bin', name), 0o755)
  const base = {
    ...settings,
    BOX: project.dir,
    PATH: `${join(project.dir, 'bin')}:${process.env.PATH}`,
    GITHUB_STEP_SUMMARY: join(project.dir, 'job-summary.md'),
    GIT_CONFIG_GLOBAL: '/dev/null',
  }
  const shell = (line, env = {}) => project.shell(`set -e\n${local(line)}`, { ...base, ...env })
  onTestFinished(() => {
    for (const name of globSync('containers/*/pid', { cwd: project.dir })) {
      process.kill(Number(project.read(name)))
    }
  })
  await shell(`git init -q -b main . && git init -q --bare remote.git && git remote add origin remote.git
    git config user.name box && git config user.email box@localhost && git config push.default current`)

  return {
    project,
    shell,
    /** The page's commands that record the first baseline and start production. */
    begin: (image) => shell(/^export IMAGE=.*?\n(.*?)^```/ms.exec(page)[1], { IMAGE: image }),
    /** Runs the GitHub job's commands as its runner would, and gives the first exit code that is not 0. */
    async runJob(image) {
      const job = { code: 0, output: '' }
      for (const step of parse(CI_FILES['.github/workflows/upgrade.yml']).jobs.upgrade.steps) {
        if (!step.run || (job.code !== 0 && !step.if)) continue
        const { code, output } = await shell(step.run, { CANDIDATE: image })
        job.code ||= code
        job.output += output
      }
      return job
    },
    /** The image that answers on production's port. */
    async inProduction() {
      const { ok } = await fetch(`http://127.0.0.1:${production}/health`)
      return ok && project.read('containers/llm/pid') && project.read('containers/llm/image').trim()
    },
  }
}
