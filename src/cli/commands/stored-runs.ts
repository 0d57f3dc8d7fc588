import type { Command } from 'commander'
import { integer } from '../../settings/fields.ts'
import { addSettingFlags, numberParser } from '../setting-flags.ts'

// The commands that work on stored runs. Each loads its code only when it is called.

const RUN = 'A target, run id or run folder.'

export function addIsolateCommand(program: Command): void {
  const command = program
    .command('isolate')
    .summary("Find out why a stored run's cases failed.")
    .description("Find out by experiment why a stored run's cases did not pass.")
    .argument('[RUN]', RUN, 'latest')
    .option('--cases <ID...>', 'Diagnose only these, even if they failed in the baseline too.')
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
  addLibraryFlags(command).action(async (name, options) =>
    (await import('../isolate-stored-run.ts')).isolateStoredRun(name, options),
  )
}

export function addReproCommand(program: Command): void {
  const command = addCaseArguments(program.command('repro'))
    .summary('Write a bug report that checks itself.')
    .description(
      "Write a failed case's exact requests, a script that checks for the bug, and a bug report.",
    )
    .usage('[[RUN] CASE] -o DIR')
    .option('-o, --output <DIR>', 'The folder to write.', 'repro')
  addLibraryFlags(command).action(async () =>
    (await import('../results/repro.ts')).repro(command.args, command.opts()),
  )
}

export function addAcceptCommand(program: Command): void {
  const command = program
    .command('accept')
    .summary('Make a finished run the baseline.')
    .description(
      'Make a finished run the baseline, with whatever got worse. It contacts no server.',
    )
    .argument('[RUN]', RUN, 'latest')
    .option('--baseline <FILE>', "The file to write. By default the baseline of the run's target.")
  addLibraryFlags(command).action(async (name, options) =>
    (await import('../results/accept.ts')).accept(name, options),
  )
}

/** Those that only show what runs found. */
export function addResultCommands(program: Command): void {
  addCompareCommand(program)
  addHistoryCommand(program)
  addReportCommand(program)
  addShowCommand(program)
}

function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .summary('Set stored runs side by side.')
    .description('Set stored runs side by side, with paired differences and their intervals.')
    .argument(
      '[RUN...]',
      'Targets, run ids or run folders. By default the newest run of each target.',
    )
    .option(
      '--reference <RUN>',
      "Hold every run against this one, not its target's own or the first.",
    )
  addOutputFlags(command, 'terminal, markdown, csv, html')
  addLibraryFlags(command).action(async (names, options) =>
    (await import('../results/compare.ts')).compare(names, options),
  )
}

function addHistoryCommand(program: Command): void {
  const command = program
    .command('history')
    .summary('Show the trend of stored runs.')
    .description("Show each run's verdict, scores, speed and defect rates, and when each changed.")
    .argument('[TARGET]', "Only this target's runs.")
    .option('--last <N>', 'How many runs to list.', numberParser('--last', integer(1, 100_000)), 20)
    .option('--json', 'Print each run as one line of JSON.')
  addOutputFlags(command, 'terminal, markdown, html, json')
  addLibraryFlags(command).action(async (target, options) =>
    (await import('../results/history.ts')).history(target, options),
  )
}

function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .summary('Show a stored run again.')
    .description('Show a stored run again, in any format. It contacts no server.')
    .argument('[RUN]', RUN, 'latest')
    .option(
      '--beside <RUN>',
      "In HTML, set this run's transcripts beside each case as the old side.",
    )
    .option('--regrade', "Grade the stored conversations again. The run's folder is left as it is.")
  addSettingFlags(command, ['include'])
  addOutputFlags(command, 'terminal, markdown, html, csv, junit, json')
  addLibraryFlags(command).action(async (name, options) =>
    (await import('../results/report.ts')).report(name, options),
  )
}

function addShowCommand(program: Command): void {
  const command = addCaseArguments(program.command('show'))
    .summary("Print a case's conversation.")
    .description("Print a case's conversation, after its failure and beside the baseline's reply.")
    .usage('[RUN] CASE')
  addLibraryFlags(command).action(async () =>
    (await import('../results/show.ts')).show(command.args, command.opts()),
  )
}

function addCaseArguments(command: Command): Command {
  return command
    .argument('[RUN]', `${RUN} By default the latest run.`)
    .argument('[CASE]', 'The case, such as TC-01 or tool-calls/TC-01@0.35#1.')
}

/** The flags that say where stored runs are. */
function addLibraryFlags(command: Command): Command {
  addSettingFlags(command, ['outputDir'])
  return command.option('--config <FILE>', 'The Vitest config file, when it is not the usual one.')
}

function addOutputFlags(command: Command, formats: string): void {
  command
    .option('--format <NAME>', `One of ${formats}. By default what the output's name implies.`)
    .option('-o, --output <FILE>', 'Write to this file.')
}
