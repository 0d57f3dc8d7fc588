import type { Command } from 'commander'
import { addLibraryFlags } from '../results/flags.ts'
import type { LibraryOptions } from '../results/run-library.ts'

export function addShowCommand(program: Command): void {
  const command = program
    .command('show')
    .description("Print a case's conversation, and the baseline run's where it differs.")
    .usage('[RUN] CASE')
    .argument('[RUN]', 'A target, run id or run folder. By default the latest run.')
    .argument('[CASE]', 'The case, such as TC-01 or tool-calls/TC-01@0.35#1.')
  addLibraryFlags(command).action(async (_run, _case, options: LibraryOptions) => {
    await (await import('../results/show.ts')).show(command.args, options)
  })
}
