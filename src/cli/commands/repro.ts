import type { Command } from 'commander'
import { addLibraryFlags } from '../results/flags.ts'
import type { ReproOptions } from '../results/repro.ts'

export function addReproCommand(program: Command): void {
  const command = program
    .command('repro')
    .description("Write a failed case's exact requests, a curl script and a bug report.")
    .usage('[RUN] CASE -o DIR')
    .argument('[RUN]', 'A target, run id or run folder. By default the latest run.')
    .argument('[CASE]', 'The case, such as TC-01 or tool-calls/TC-01@0.35#1.')
    .option('-o, --output <DIR>', 'The folder to write.', 'repro')
  addLibraryFlags(command).action(async (_run, _case, options: ReproOptions) => {
    await (await import('../results/repro.ts')).repro(command.args, options)
  })
}
