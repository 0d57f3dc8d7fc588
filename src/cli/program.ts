import { Command } from 'commander'
import { ownVersion } from '../own-package.ts'
import { withoutValue } from '../settings/command-secrets.ts'
import { addBisectCommand, addBisectFlags } from './commands/bisect.ts'
import { addInitCommand } from './commands/init.ts'
import { addMonitorCommand } from './commands/monitor.ts'
import { addRecordCommand } from './commands/record.ts'
import { addRunAction } from './commands/run.ts'
import { addSimulateCommand } from './commands/simulate.ts'
import {
  addAcceptCommand,
  addIsolateCommand,
  addReproCommand,
  addResultCommands,
} from './commands/stored-runs.ts'
import { loadTargets, type RunRequest } from './run-targets.ts'
import { addShortHelp } from './short-help.ts'

/** The flags of a user's suite exist only once its file is loaded, by flag or by the config. */
export async function createProgramFor(words: string[]): Promise<Command> {
  const { unknown, given } = readKnownFlags(words)
  const isHelp = (word: string): boolean => /^(-h|--help)/.test(word)
  const needed = unknown.some((word) => word.startsWith('--') && (!isHelp(word) || given.include))
  if (needed) {
    const { project, config, include } = given
    // Whatever is wrong here shows again when the command runs.
    await loadTargets({ project, config, flags: { include, dryRun: true } }).catch(() => undefined)
  }
  return createProgram()
}

function readKnownFlags(words: string[]): {
  unknown: string[]
  given: Omit<RunRequest, 'flags'> & { include?: string[] }
} {
  // Any other subcommand has flags of its own.
  const isBisect = words[0] === 'bisect'
  if (!isBisect && !words[0]?.startsWith('-')) return { unknown: [], given: {} }
  const lenient = new Command().exitOverride().configureOutput({ writeErr: () => {} })
  addRunAction(lenient.option('-V, --version'))
  if (isBisect) addBisectFlags(lenient)
  try {
    return { unknown: lenient.parseOptions(words).unknown, given: lenient.opts() }
  } catch {
    return { unknown: [], given: {} }
  }
}

export function createProgram(): Command {
  const program = new Command('tool-eval')
    .description('Test an LLM server the way you test code.')
    .version(ownVersion())
    .enablePositionalOptions()
    .configureOutput({ outputError: (message, write) => write(hideValues(message)) })
    .exitOverride()
  addSimulateCommand(program)
  addRecordCommand(program)
  addAcceptCommand(program)
  addIsolateCommand(program)
  addReproCommand(program)
  addBisectCommand(program)
  addResultCommands(program)
  addMonitorCommand(program)
  addInitCommand(program)
  addRunAction(program)
  addShortHelp(program)
  return program
}

/** Commander quotes a mistyped flag whole, as in `--apikey=KEY`. */
function hideValues(message: string): string {
  return message.replace(/(?<=unknown option ').*(?=')/s, withoutValue)
}
