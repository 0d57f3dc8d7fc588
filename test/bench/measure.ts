import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
export const TOOL_EVAL = [process.execPath, join(ROOT, 'dist/src/cli/main.js')]
export const VITEST = [process.execPath, join(ROOT, 'node_modules/vitest/vitest.mjs')]

/** Runs a command in a new folder, and gives its wall time, CPU time and peak memory, by GNU time. */
export async function measure(command, files = {}, onOutput = (_text) => {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'tool-eval-bench-'))
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'))
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content)
  const report = join(cwd, 'time.txt')
  const startedAt = performance.now()
  const child = spawn('/usr/bin/time', ['-q', '-f', '%M %U %S', '-o', report, ...command], { cwd })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      onOutput(String(text))
      output = (output + text).slice(-20_000)
    })
  }
  const [code] = await once(child, 'close')
  const seconds = (performance.now() - startedAt) / 1000
  const [kilobytes, user, system] = readFileSync(report, 'utf8').split(' ').map(Number)
  rmSync(cwd, { recursive: true })
  return { code, output, seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024 }
}

/** Takes turns between the contenders, and gives each one's run of median wall time. */
export async function medians(rounds, ...contenders) {
  const runs = contenders.map(() => [])
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) runs[index].push(await contender())
  }
  return runs.map((own) => own.sort((a, b) => a.seconds - b.seconds)[Math.floor(rounds / 2)])
}

export function printLine(label, figures, target, met) {
  console.log(
    `${label}: ${figures}${target ? ` [target ${target}: ${met ? 'met' : 'MISSED'}]` : ''}`,
  )
}

export const brief = ({ seconds, megabytes }) =>
  `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`
