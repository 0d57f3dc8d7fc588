import type { Command } from 'commander'
import { addLibraryFlags, addOutputFlags } from '../results/flags.ts'
import type { ReportOptions } from '../results/report.ts'
import { addSettingFlags } from '../setting-flags.ts'

export function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .description('Show a stored run again, in any format. It contacts no server.')
    .argument('[RUN]', 'A target, run id or run folder.', 'latest')
    .option(
      '--beside <RUN>',
      "In HTML, set this run's transcripts beside each case as the old side.",
    )
    .option('--regrade', "Grade the stored conversations again. The run's folder is left as it is.")
  addSettingFlags(command, ['include'])
  addLibraryFlags(addOutputFlags(command, 'terminal, markdown, html, csv, junit, json')).action(
    async (name: string, options: ReportOptions) => {
      const { report } = await import('../results/report.ts')
      await report(name, options)
    },
  )
}
