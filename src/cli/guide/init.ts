import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { describeServer } from '../../../reporters/facts.ts'
import { InfraError, UsageError } from '../../errors.ts'
import { EXIT } from '../../run/exit-code.ts'
import { canAsk } from '../../session/can-ask.ts'
import { publicUrl, repeatableUrl } from '../../settings/base-url.ts'
import { variableOf } from '../../settings/setting.ts'
import { formatRoughTime } from '../../text/format.ts'
import { printable } from '../../text/printable.ts'
import { shellCommand } from '../../text/shell.ts'
import { findConfig } from '../run-targets.ts'
import { settingsFrom } from '../setting-flags.ts'
import { askForAddress } from './ask.ts'
import { type CheckedServer, checkServer } from './check-server.ts'
import { keepPrivateFilesOutOfGit, saveTarget } from './project-files.ts'

export type InitOptions = Record<string, unknown> & { name: string; config?: string }

/** Checks a server and makes it a target in the config. It never writes a key. */
export async function init(options: InitOptions): Promise<void> {
  const { name, config } = options
  if (!/^[a-z][\w-]*$/i.test(name) || name === 'tests') {
    throw new UsageError(
      '--name must be letters, digits and hyphens, such as qwen27b, and not "tests".',
    )
  }
  const path = config ?? findConfig() ?? usualFile()
  const asking = canAsk()
  const flags: Record<string, unknown> = { ...options }
  if (!settingsFrom(flags).baseUrl) {
    if (!asking)
      throw new UsageError('There is no terminal to ask on. Give the server with --base-url.')
    flags.baseUrl = await askForAddress()
  }
  try {
    const server = await checkServer(flags, asking)
    const { baseUrl, model } = server.settings
    const saved = await saveTarget(path, name, {
      baseUrl: repeatableUrl(baseUrl),
      model,
      preset: 'upgrade',
      baseline: `baselines/${name}.json`,
    })
    console.log(
      printable(nextSteps([saved, ...keepPrivateFilesOutOfGit()], options, server).join('\n')),
    )
  } catch (error) {
    if (!(error instanceof InfraError)) throw error
    console.error(printable(`Nothing was written: ${error.message}`))
    process.exitCode = EXIT.unmeasured
  }
}

/** Outside an ES module package, Vite would load a `.ts` config with `require`. */
function usualFile(): string {
  try {
    const manifest = createRequire(resolve('package.json'))('./package.json') as { type?: string }
    if (manifest.type === 'module') return 'vitest.config.ts'
  } catch {}
  return 'vitest.config.mts'
}

function nextSteps(done: string[], { name, config }: InitOptions, server: CheckedServer): string[] {
  const { settings, facts, estimate } = server
  const hidden = [
    settings.apiKey && 'apiKey',
    settings.header && 'header',
    publicUrl(settings.baseUrl) !== settings.baseUrl && 'baseUrl',
  ].flatMap((key) => (key ? variableOf(key, name) : []))
  const selection = [...(config ? ['--config', config] : []), '--project', name]
  return [
    `Found ${describeServer({ server: facts, simulated: facts.engine === 'simulator' })}`,
    ...(estimate
      ? [
          `A gate will take about ${formatRoughTime(estimate.seconds)}, and recording its baseline up to twice that.`,
        ]
      : []),
    ...done,
    ...(hidden.length > 0
      ? [`It holds no secret. Set ${hidden.join(' and ')} in the environment or in .env.`]
      : []),
    'Next:',
    ...(isInstalled()
      ? []
      : ['  # Install vitest in this project, and vitest-tool-eval from its git URL or tarball.']),
    '  # Record the baseline on the image that you trust, and commit it.',
    `  ${shellCommand(['npx', 'tool-eval', ...selection, '--update'])}`,
    '  # Gate each new image.',
    `  ${shellCommand(['npx', 'tool-eval', ...selection])}`,
  ]
}

function isInstalled(): boolean {
  try {
    return Boolean(createRequire(resolve('package.json')).resolve('vitest-tool-eval/plugin'))
  } catch {
    return false
  }
}
