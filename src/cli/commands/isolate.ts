import { type Command, Option } from 'commander'
import type { IsolateCommandOptions } from '../isolate-stored-run.ts'
import { addLibraryFlags } from '../results/flags.ts'
import { addSettingFlags } from '../setting-flags.ts'

export function addIsolateCommand(program: Command): void {
  const command = program
    .command('isolate')
    .description("Find out by experiment why a stored run's cases did not pass.")
    .argument('[RUN]', 'A target, run id or run folder.', 'latest')
    .addOption(
      new Option(
        '--cases <ID...>',
        'Diagnose only these, even if they failed in the baseline too.',
      ),
    )
  addSettingFlags(command, [
    'isolateRuns',
    'isolateMinutes',
    'restartCommand',
    'baseUrl',
    'apiKey',
    'header',
    'launch',
    'include',
    'dataset',
    'wait',
    'junit',
    'json',
  ])
  addLibraryFlags(command).action(async (name: string, options: IsolateCommandOptions) => {
    const { isolateStoredRun } = await import('../isolate-stored-run.ts')
    await isolateStoredRun(name, options)
  })
}
