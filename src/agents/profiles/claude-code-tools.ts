import {
  array,
  boolean,
  CLOSED,
  choice,
  DRAFT_2020,
  number,
  object,
  safeInteger,
  string,
  toolsWith,
} from '../schema.ts'

const tool = toolsWith({ ...DRAFT_2020, ...CLOSED })
const POSITIVE = safeInteger({ exclusiveMinimum: 0 })
const PATH = string({ minLength: 1, maxLength: 256 })
const PATHS = array(PATH, { maxItems: 256 })
const upTo = (maxLength: number): Record<string, unknown> => string({ maxLength })

// Large bounds and these patterns are what the compilers of grammars trip over.
export const CLAUDE_CODE_TOOLS = [
  tool(
    'Agent',
    'Hands a task to a helper.',
    'description! prompt! subagent_type run_in_background:boolean',
    {
      model: choice('sonnet opus haiku'),
      isolation: choice('worktree remote'),
    },
  ),
  tool(
    'Bash',
    'Runs a shell command.',
    'command! timeout:number description run_in_background:boolean dangerouslyDisableSandbox:boolean',
  ),
  tool('CronCreate', 'Schedules a prompt.', 'cron! prompt! recurring:boolean durable:boolean'),
  tool('CronDelete', 'Cancels a scheduled prompt.', 'id!'),
  tool('CronList', 'Lists the scheduled prompts.', ''),
  tool('DesignSync', 'Exchanges files with a design project.', '', {
    'method!': choice('list_projects get_project list_files get_file'),
    projectId: string({ minLength: 1 }),
    writes: PATHS,
    deletes: PATHS,
    files: array(
      object('localPath data mimeType', { 'path!': PATH, encoding: choice('base64') }, CLOSED),
      { maxItems: 256 },
    ),
    assets: array(
      object(
        '',
        {
          'name!': string({ minLength: 1, maxLength: 255 }),
          'path!': PATH,
          viewport: object('', { 'width!': POSITIVE, height: POSITIVE }, CLOSED),
          group: upTo(64),
        },
        CLOSED,
      ),
      { maxItems: 256 },
    ),
    counts: object('', { 'total!': safeInteger(), 'bad!': safeInteger() }, CLOSED),
  }),
  tool('Edit', 'Replaces exact text in a file.', 'file_path! old_string! new_string!', {
    replace_all: boolean({ default: false }),
  }),
  tool('EnterWorktree', 'Moves into a git worktree.', 'name path'),
  tool('ExitWorktree', 'Leaves the git worktree.', 'discard_changes:boolean', {
    'action!': choice('keep remove'),
  }),
  tool('ListAgents', 'Lists the helpers at work.', '', { channel: upTo(256), q: upTo(256) }),
  tool('Monitor', 'Watches a command or a socket for news.', 'description! command', {
    'timeout_ms!': number({ default: 300_000, minimum: 1000 }),
    'persistent!': boolean({ default: false }),
    ws: object(
      'url!',
      { protocols: array(string({ pattern: "^[!#$%&'*+.^_`|~0-9A-Za-z-]+$" })) },
      CLOSED,
    ),
  }),
  tool('NotebookEdit', 'Changes a cell of a notebook.', 'notebook_path! cell_id new_source!', {
    cell_type: choice('code markdown'),
    edit_mode: choice('replace insert delete'),
  }),
  tool('PushNotification', 'Notifies the user.', '', {
    'message!': string({ minLength: 1 }),
    'status!': string({ const: 'proactive' }),
  }),
  tool('Read', 'Reads a file.', 'file_path! pages', { offset: safeInteger(), limit: POSITIVE }),
  tool('ReportFindings', 'Hands in the findings of a review.', '', {
    level: choice('low medium high'),
    'findings!': array(
      object(
        'file! summary! failure_scenario!',
        {
          line: safeInteger({ minimum: Number.MIN_SAFE_INTEGER }),
          short_summary: upTo(60),
          verdict: choice('CONFIRMED PLAUSIBLE'),
        },
        CLOSED,
      ),
      { maxItems: 32 },
    ),
  }),
  tool(
    'ScheduleWakeup',
    'Goes on after a pause.',
    'delaySeconds:number reason prompt stop:boolean',
  ),
  tool('SendMessage', 'Writes to a helper.', 'notify_when_idle:boolean', {
    'to!': string({ allOf: [{ pattern: '^[^\\n\\r]*$' }, { pattern: '^[\\s\\S]{0,300}$' }] }),
    summary: upTo(200),
    'message!': string({ default: '' }),
  }),
  tool('Skill', 'Loads a skill.', 'skill! args'),
  tool('TaskOutput', 'Gives the output of a task in the background.', 'task_id!', {
    'block!': boolean({ default: true }),
    'timeout!': number({ default: 30_000, minimum: 0, maximum: 600_000 }),
  }),
  tool('TaskStop', 'Stops a task in the background.', 'task_id shell_id'),
  tool('WebFetch', 'Answers a question about a web page.', 'prompt!', {
    'url!': string({ format: 'uri' }),
  }),
  tool('WebSearch', 'Searches the web.', 'allowed_domains:strings blocked_domains:strings', {
    'query!': string({ minLength: 2 }),
  }),
  tool(
    'Workflow',
    'Runs a script that directs several helpers.',
    'name description title scriptPath',
    {
      script: upTo(524_288),
      args: { description: 'Any value, which the script is given.' },
      resumeFromRunId: string({ pattern: '^wf_[a-z0-9-]{6,}$' }),
    },
  ),
  tool('Write', 'Writes a whole file.', 'file_path! content!'),
]
