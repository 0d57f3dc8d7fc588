import type { Command } from 'commander'
import type { BisectOptions } from '../bisect.ts'
import { addSettingFlags } from '../setting-flags.ts'

const SHOWN_SETTINGS = ['--launch', '--base-url', '--baseline', '--wait', '--dry-run', '--json']

export function addBisectCommand(program: Command): void {
  const command = program
    .command('bisect')
    .summary('Find the bad image or flag.')
    .description('Launch images or flags in turn, and name the one that makes cases fail.')
    .usage("--launch 'COMMAND {}' (--values V... | --vary=FLAG...) [options]")
    .addHelpText('after', '\nIt also takes the flags of a run, such as --suites and --scenarios.')
  addSettingFlags(command)
  for (const option of command.options) option.hideHelp(!SHOWN_SETTINGS.includes(option.long ?? ''))
  addBisectFlags(command)
    .option('--project <NAME...>', 'The target in the Vitest config.')
    .option('--config <FILE>', 'The Vitest config file, when it is not the usual one.')
    .action(async (options: BisectOptions) => (await import('../bisect.ts')).runBisect(options))
}

export function addBisectFlags(command: Command): Command {
  return command
    .option(
      '--values <V...>',
      'What goes in place of {}, from good to bad. Or a file with one a line.',
    )
    .option(
      '--vary <FLAG...>',
      'A flag to try with and without. Give it once for each: --vary=--a --vary=--b',
    )
    .option('-o, --output <DIR>', 'The folder for the bug report.')
}
