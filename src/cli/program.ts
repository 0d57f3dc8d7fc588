import { Command } from 'commander'
import { ownVersion } from '../own-package.ts'
import { addCompareCommand } from './commands/compare.ts'
import { addHistoryCommand } from './commands/history.ts'
import { addInitCommand } from './commands/init.ts'
import { addIsolateCommand } from './commands/isolate.ts'
import { addMonitorCommand } from './commands/monitor.ts'
import { addReportCommand } from './commands/report.ts'
import { addReproCommand } from './commands/repro.ts'
import { addRunAction } from './commands/run.ts'
import { addSimulateCommand } from './commands/simulate.ts'

export function createProgram(): Command {
  const program = new Command('tool-eval')
    .description('Test an LLM server the way you test code.')
    .version(ownVersion())
    .enablePositionalOptions()
    .exitOverride()
  addSimulateCommand(program)
  addIsolateCommand(program)
  addReproCommand(program)
  addCompareCommand(program)
  addHistoryCommand(program)
  addReportCommand(program)
  addMonitorCommand(program)
  addInitCommand(program)
  addRunAction(program)
  return program
}
