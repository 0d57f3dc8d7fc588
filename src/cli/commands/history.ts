import type { Command } from 'commander'
import { addLibraryFlags } from '../results/flags.ts'
import type { HistoryOptions } from '../results/history.ts'

export function addHistoryCommand(program: Command): void {
  const command = program
    .command('history')
    .description('List stored runs, newest first.')
    .argument('[TARGET]', "Only this target's runs.")
    .option('--last <N>', 'How many runs to list.', '20')
    .option('--json', 'Print each run as one line of JSON.')
  addLibraryFlags(command).action(async (target: string | undefined, options: HistoryOptions) => {
    const { history } = await import('../results/history.ts')
    await history(target, options)
  })
}
