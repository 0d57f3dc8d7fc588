import type { Command } from 'commander'
import type { InitOptions } from '../guide/init.ts'
import { addSettingFlags } from '../setting-flags.ts'

export function addInitCommand(program: Command): void {
  const command = program
    .command('init')
    .description('Check a server, and add it to the config.')
    .option('--name <NAME>', "The target's name.", 'local')
    .option('--config <FILE>', 'The file to write, when not the usual one.')
  addSettingFlags(command, ['baseUrl', 'model', 'apiKey', 'header']).action(
    async (options: InitOptions) => (await import('../guide/init.ts')).init(options),
  )
}
