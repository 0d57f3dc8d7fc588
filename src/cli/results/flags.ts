import type { Command } from 'commander'
import { addSettingFlags } from '../setting-flags.ts'

/** The flags that say where stored runs are. */
export function addLibraryFlags(command: Command): Command {
  return addSettingFlags(command, ['outputDir']).option(
    '--config <FILE>',
    'The Vitest config file, when it is not the usual one.',
  )
}

export function addOutputFlags(command: Command, formats: string): Command {
  return command
    .option('--format <NAME>', `One of ${formats}. By default what the output's name implies.`)
    .option('-o, --output <FILE>', 'Write to this file.')
}
