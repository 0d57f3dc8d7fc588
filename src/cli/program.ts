import { Command } from 'commander'
import { ownVersion } from '../own-package.ts'
import { addRunAction } from './commands/run.ts'
import { addSimulateCommand } from './commands/simulate.ts'

export function createProgram(): Command {
  const program = new Command('tool-eval')
    .description('Test an LLM server the way you test code.')
    .version(ownVersion())
    .enablePositionalOptions()
    .exitOverride()
  addSimulateCommand(program)
  addRunAction(program)
  return program
}
