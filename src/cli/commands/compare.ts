import type { Command } from 'commander'
import type { CompareOptions } from '../results/compare.ts'
import { addLibraryFlags, addOutputFlags } from '../results/flags.ts'

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('Set stored runs side by side, with paired differences and their intervals.')
    .argument(
      '[RUN...]',
      'Targets, run ids or run folders. By default the newest run of each target.',
    )
    .option(
      '--reference <RUN>',
      "Hold every run against this one, not its target's own or the first.",
    )
  addLibraryFlags(addOutputFlags(command, 'terminal, markdown, csv, html')).action(
    async (names: string[], options: CompareOptions) => {
      const { compare } = await import('../results/compare.ts')
      await compare(names, options)
    },
  )
}
