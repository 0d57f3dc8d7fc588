import { type Command, Help } from 'commander'

/** The flags that `--help` has room for, each in a few words. */
const COMMON: Record<string, string> = {
  '--base-url': 'Address of the server.',
  '--project': 'Targets in the Vitest config.',
  '--simulator': 'Test the built-in simulator.',
  '--preset': 'The selection that gates an image.',
  '--short': 'Only the 15 core scenarios.',
  '--suites': 'Suites to run.',
  '--include': 'Your own scenarios and suites.',
  '--replay': 'Your own recorded requests.',
  '--context-pressure-sweep': 'Fill the window by steps, as in 0.3-1.',
  '--baseline': 'Fail only on what got worse than this.',
  '--update': 'Record that baseline.',
  '--repeat-and-isolate': 'Find out why cases failed.',
  '--dry-run': 'List the cases and their cost.',
  '--help-all': 'Show every flag.',
}

const WHOLE: Partial<Help> = { subcommandDescription: (command) => command.description() }

const SHORT: Partial<Help> = {
  visibleOptions: ({ options }) =>
    Object.keys(COMMON).flatMap((flag) => options.find(({ long }) => long === flag) ?? []),
  optionDescription: ({ long = '' }) => COMMON[long] ?? '',
  subcommandTerm: (command) => command.name(),
  groupItems: (_, shown, getGroup) => {
    const isCommands = shown.some((item) => 'commands' in item)
    return Help.prototype.groupItems(shown, shown, isCommands ? getGroup : () => 'Options:')
  },
}

/** Cuts `--help` down to one screen, and adds `--help-all` for the rest. */
export function addShortHelp(program: Command): void {
  program
    // Only while it is printed, since a mistyped flag is matched against the visible ones.
    .configureHelp({
      formatHelp: (command, help) =>
        Help.prototype.formatHelp.call(Object.assign(help, SHORT), command, help),
    })
    .option('--help-all', COMMON['--help-all'])
    .on('option:help-all', () => program.configureHelp(WHOLE).help())
}
