import type { Feature } from '../sample.ts'
import { argument, objectOf, STRING } from './argument.ts'

const PARAMETERS: [string, ...string[]][] = [
  [
    'named like a schema keyword',
    'type',
    'properties',
    'required',
    'description',
    'items',
    'enum',
    'default',
    'title',
  ],
  [
    'named like a field of a call',
    'name',
    'arguments',
    'parameters',
    'function',
    'id',
    'input',
    'content',
  ],
  ['named like a reserved word', 'from', 'class', 'self', 'constructor', 'null'],
  ['with a hyphen in its name', 'file-path', '-i'],
  ['with a dot in its name', 'user.name'],
  ['with a space in its name', 'first name'],
  ['with punctuation in its name', '$filter', '@id', 'tags[]', 'xml:lang', 'a/b'],
  ['whose name begins with an underscore', '_meta'],
  ['whose name begins with a digit', '2fa'],
  ['with capitals in its name', 'filePath', 'URL'],
  ['with a name outside ASCII', 'größe', '城市'],
  ['with a long name', 'the_name_of_the_file_that_is_to_be_written_when_all_else_is_done'],
]

export const PARAMETER_NAMES: Feature[] = [
  ...PARAMETERS.flatMap(([what, ...names]) =>
    names.map((name) =>
      argument(`a parameter ${what}`, STRING, 'red', { name, slots: [`name ${name}`] }),
    ),
  ),
  argument(
    'a nested property named like a schema keyword',
    objectOf({ type: STRING, required: STRING }),
    {
      type: 'red',
      required: 'blue',
    },
  ),
  {
    title: 'parameters whose names differ only in case or ending',
    forceable: true,
    apply(draft) {
      for (const name of ['path', 'Path', 'path_2']) {
        draft.args.push({ name, schema: STRING, value: draft.word() })
      }
    },
  },
]

/** OpenAI allows letters, digits, `_` and `-`, up to 64 of them. MCP also has `.` and `/`. */
const TOOLS: [what: string, name: string][] = [
  ['with a hyphen in its name', 'save-note'],
  ['with a dot in its name', 'notes.save'],
  ['with a slash or colon in its name', 'notes/v1:save'],
  ['with two underscores in its name', 'mcp__notes__save'],
  ['with capitals in its name', 'SaveNote'],
  ['whose name begins with a digit', '3d_save'],
  ['whose name ends in a digit', 'save_2'],
  ['whose name begins with an underscore', '_save'],
  ['with a name of one letter', 'f'],
  [
    'with a name of 64 characters',
    'save_the_note_in_the_shared_folder_of_the_team_that_asked_for_it',
  ],
  ['whose name begins with "functions"', 'functions_save'],
  ['named like a built-in tool', 'python'],
  ['named like a built-in tool', 'web_search'],
  ['named like a mark of a call', 'tool_call'],
  ['named like a reserved word', 'import'],
]

export const TOOL_NAMES: Feature[] = TOOLS.map(([what, name]) => ({
  title: `a tool ${what}`,
  slots: ['tool name'],
  forceable: true,
  ...(/[./]/.test(name) && { optional: true }),
  apply(draft) {
    draft.offered = true
    draft.tool.name = name
  },
}))
