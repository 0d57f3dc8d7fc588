import { statSync } from 'node:fs'
import { isAbsolute, relative, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { bisect } from '../bisect/index.ts'
import { UsageError } from '../errors.ts'
import { readText } from '../files/read-text.ts'
import { EXIT } from '../run/exit-code.ts'
import { resolveSettings } from '../settings/resolve.ts'
import { affects, allSettings, valueOfSetting } from '../settings/schema.ts'
import { flagOf } from '../settings/setting.ts'
import type { Target } from '../settings/target.ts'
import { plural } from '../text/format.ts'
import { printable } from '../text/printable.ts'
import { printBisectCost } from './bisect-cost.ts'
import { findConfig, loadTargets, noteIgnoredConfig, type RunRequest } from './run-targets.ts'
import { settingFlags } from './setting-flags.ts'

/** The good end takes the place of a gate, and no run here is the whole story. */
const REFUSED = ['update', 'minScore', 'junit', 'simulator']

export interface BisectOptions extends Omit<RunRequest, 'flags'>, Record<string, unknown> {
  values?: string[]
  vary?: string[]
  output?: string
}

export async function runBisect(options: BisectOptions): Promise<void> {
  const { project, config, vary } = options
  const flags = settingFlags(options)
  if (Boolean(options.values) === Boolean(vary)) {
    throw new UsageError(
      'Give either --values, such as image tags from good to bad, or --vary=FLAG for each flag.',
    )
  }
  const refused = REFUSED.find((key) => flags[key] !== undefined)
  if (refused) throw new UsageError(`${flagOf(refused)} does not go with bisect. Leave it out.`)
  const values = options.values && readValues(options.values)
  refuseRepeats(values ?? vary ?? [], values ? '--values' : '--vary')
  const target = await loadTarget({ project, config, flags }).catch((error: unknown) => {
    const namesNothing = !flags.launch && !flags.recipe && !project && !config && !findConfig()
    throw namesNothing ? new UsageError("bisect needs --launch 'COMMAND {}'.") : error
  })

  noteIgnoredConfig({ project, config, flags })
  if (target.settings.dryRun) return printBisectCost(target, { values, vary })

  const stop = new AbortController()
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort())
  const stream = target.settings.json ? process.stderr : process.stdout
  const say = (text: string): void => void stream.write(`${printable(text)}\n`)
  const output = options.output && resolve(options.output)
  try {
    const result = await bisect({ target, values, vary, output, say, signal: stop.signal })
    const report = result.repro ? ` The bug report is in ${shortPath(result.repro)}` : ''
    say(`\n${result.summary}\nThat took ${plural(result.boots, 'boot')}.${report}`)
    if (target.settings.json) process.stdout.write(`${JSON.stringify(result)}\n`)
    process.exitCode = result.status === 'found' ? EXIT.ok : EXIT.unmeasured
  } catch (error) {
    if (!stop.signal.aborted) throw error
    say('Stopped, with no server left running. The same command goes on from here.')
    process.exitCode = EXIT.interrupted
  }
}

function readValues(typed: string[]): string[] {
  const [only = '', second] = typed
  if (second !== undefined) return typed
  const isFile = statSync(only, { throwIfNoEntry: false }) !== undefined
  const values = (isFile ? readText(only, 'the list of values').split('\n') : only.split(','))
    .map((value) => value.trim())
    .filter((value) => value && !value.startsWith('#'))
  if (values.length >= 2) return values
  const problem = isFile
    ? `${only} has ${plural(values.length, 'line')}`
    : `there is no file ${only}`
  throw new UsageError(
    `--values needs a good value and a bad one at least, or a file with one a line, and ${problem}.`,
  )
}

function refuseRepeats(items: readonly string[], flag: string): void {
  if (items.some((item) => !item.trim()))
    throw new UsageError(`${flag} has an empty entry. Take it out.`)
  const twice = items.findIndex((item, at) => items.indexOf(item) !== at)
  if (twice >= 0)
    throw new UsageError(`Entry ${twice + 1} of ${flag} repeats an earlier one. Take it out.`)
}

async function loadTarget(request: RunRequest): Promise<Target> {
  const targets = await loadTargets(request)
  const [target] = targets
  if (!target || targets.length > 1) {
    const names = targets.map(({ name }) => name).join(', ')
    throw new UsageError(`bisect takes one target. Pick it with --project: ${names}.`)
  }
  // The preset stands in when neither the command line nor the target selects any cases.
  if (selectsCases(target, request.flags)) return target
  return loadTarget({ ...request, flags: { ...request.flags, preset: 'upgrade' } })
}

function selectsCases({ settings }: Target, flags: RunRequest['flags']): boolean {
  const usual = resolveSettings({ name: 'default' }).settings
  return allSettings()
    .filter(
      ([key, { selects }]) =>
        affects(key, 'selection') || selects || ['include', 'preset'].includes(key),
    )
    .some(
      ([key]) =>
        flags[key] !== undefined ||
        !isDeepStrictEqual(valueOfSetting(settings, key), valueOfSetting(usual, key)),
    )
}

function shortPath(path: string): string {
  const near = relative(process.cwd(), path)
  return near.startsWith('..') || isAbsolute(near) ? path : near || '.'
}
