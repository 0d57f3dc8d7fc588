import type { Command } from 'commander'
import { UsageError } from '../../errors.ts'
import { canAsk } from '../../session/can-ask.ts'
import { withoutValue } from '../../settings/command-secrets.ts'
import { didYouMean } from '../../text/nearest.ts'
import { listCases } from '../list-cases.ts'
import { noteIgnoredConfig, type RunRequest, runTargets } from '../run-targets.ts'
import { addSettingFlags, settingFlags } from '../setting-flags.ts'

export function addRunAction(program: Command): void {
  addSettingFlags(program)
    .option('--project <NAME...>', 'Targets in the Vitest config to run. By default all of them.')
    .option('--config <FILE>', 'The Vitest config file, when it is not the usual one.')
    .option('--shard <I/N>', 'Run one of N parts of each target, into .vitest-reports.')
    .option('--merge-reports', 'Join the parts in .vitest-reports into one run, and judge it.')
    .allowExcessArguments()
    .action(async (options: Omit<RunRequest, 'flags'>) => {
      const [word] = program.args
      if (word !== undefined) {
        const commands = program.commands.map((command) => command.name())
        throw new UsageError(
          `Unknown command ${withoutValue(word)}.${didYouMean(word, commands) || ' See --help.'}`,
        )
      }
      const wantsMenu = process.argv.length <= 2 && canAsk()
      const request = wantsMenu
        ? await (await import('../guide/menu.ts')).chooseRun()
        : { ...options, flags: settingFlags(options) }
      noteIgnoredConfig(request)
      if (request.flags.dryRun) await listCases(request)
      else await runTargets(request)
    })
}
