// Plans a folder of made-up Claude Code sessions, beside a program that only parses their lines.
// Usage: tsx test/bench/sessions.ts [SESSIONS]
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { createRandom } from '../../src/random.ts'

const CLI = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url))
const sessions = Number(process.argv[2] ?? 1000)
const folder = mkdtempSync(join(tmpdir(), 'tool-eval-sessions-'))
const random = createRandom('sessions')
const code = (most) => '\tconst total = add(left, "right")\n'.repeat(1 + random.float() * most)

function* messagesOf(session) {
  yield { role: 'user', content: `Task ${session}` }
  for (let turn = 0, turns = 10 + random.float() * 80; turn < turns; turn++) {
    const [id, file_path] = [`t${turn}`, `src/${turn}.ts`]
    const [name, input] = [
      ['Read', { file_path }],
      ['Bash', { command: `npm test ${turn}` }],
      ['Write', { file_path, content: code(100) }],
      [`mcp__tool${session % 9}`, { query: 'open' }],
    ][turn % 4]
    yield { role: 'assistant', id, content: [{ type: 'tool_use', id, name, input }] }
    yield { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: code(250) }] }
  }
}

let [bytes, turns] = [0, 0]
for (let session = 0; session < sessions; session++) {
  const rows = [...messagesOf(session)].map((message, at) =>
    JSON.stringify({
      parentUuid: at ? `u${at - 1}` : null,
      type: message.role,
      message,
      uuid: `u${at}`,
    }),
  )
  const text = `${rows.join('\n')}\n`
  writeFileSync(join(folder, `${session}.jsonl`), text)
  bytes += text.length
  turns += (rows.length - 1) / 2
}

const REPORT = `data:text/javascript,process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))`
function measure(...args) {
  const options = {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    stdio: ['ignore', 'pipe', 'ignore'],
  }
  const output = execFileSync(process.execPath, ['--import', REPORT, ...args], options)
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output.trim().split('\n').at(-1))
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: Math.round(maxRSS / 1024) }
}

try {
  const parsing = measure(
    '-e',
    `for (const name of fs.readdirSync('.')) fs.readFileSync(name, 'utf8').trim().split('\\n').forEach((line) => JSON.parse(line))`,
  )
  const planning = measure(CLI, '--simulator', '--replay', folder, '--dry-run')
  console.log(`${sessions} sessions, ${turns} turns, ${Math.round(bytes / 2 ** 20)} MB`)
  for (const [name, { seconds, megabytes }] of Object.entries({ parsing, planning })) {
    const ratio = (seconds / parsing.seconds).toFixed(1)
    console.log(`${name}: ${seconds.toFixed(1)} s of CPU (${ratio}x), ${megabytes} MB`)
  }
} finally {
  rmSync(folder, { recursive: true })
}
