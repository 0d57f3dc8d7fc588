import type { Body } from '../../shrink/paths.ts'
import {
  anyOf,
  array,
  boolean,
  CLOSED,
  choice,
  integer,
  number,
  OPEN,
  object,
  orNull,
  string,
  toolsWith,
} from '../schema.ts'

const tool = toolsWith({})
const GATEWAY = 'gatewayUrl gatewayToken timeoutMs:count'
const between = (minimum: number, maximum: number): Body => integer({ minimum, maximum })
const constants = (...words: string[]): Body[] => words.map((word) => string({ const: word }))
const AGENT_ID = string({ minLength: 1, maxLength: 64 })

/** A job, or with `orNull` a change to one, in which most fields can be cleared. */
function job(clearable: (schema: Body) => Body): Body {
  const destination = object(
    'channel to accountId',
    { mode: anyOf(...constants('announce', 'webhook')) },
    OPEN,
  )
  return object(
    'name sessionTarget enabled:boolean',
    {
      declarationKey: string({ minLength: 1, maxLength: 200, pattern: '\\S' }),
      displayName: clearable(string({ maxLength: 200 })),
      schedule: object('at everyMs:count expr tz', { kind: choice('at every cron') }, OPEN),
      trigger: clearable(
        object('once:boolean', { 'script!': string({ minLength: 1, maxLength: 65_536 }) }, CLOSED),
      ),
      payload: object(
        'text message',
        { kind: choice('systemEvent agentTurn'), fallbacks: clearable(array(string())) },
        OPEN,
      ),
      delivery: object(
        'channel to',
        { threadId: anyOf(string(), number()), failureDestination: clearable(destination) },
        OPEN,
      ),
      agentId: orNull(string()),
    },
    OPEN,
  )
}

// Its tools are wide: the largest has some ninety optional parameters, which a grammar must allow in any mix.
const MESSAGE_PARAMETERS = [
  'channel',
  'thread',
  'poll',
  'member',
  'group',
  'event',
  'media',
  'reply',
  'topic',
]
  .flatMap((thing) =>
    [
      'Id',
      'Ids:strings',
      'Name',
      'Type',
      'Text',
      'Before',
      'After',
      'Limit:count',
      'Silent:boolean',
      'Archived:boolean',
    ].map((aspect) => thing + aspect),
  )
  .join(' ')

export const OPENCLAW_TOOLS = [
  tool('agents_list', 'Lists the agents.', ''),
  tool('apply_patch', 'Changes files by a patch.', 'input!'),
  tool(
    'browser',
    'Drives a web browser.',
    'node profile url targetId selector ref text key limit:count x:number y:number paths:strings',
    {
      'action!': choice('status start stop tabs open snapshot navigate act'),
      fields: array(object('', {}, OPEN)),
      width: between(1, 8192),
      request: object('ref text key values:strings', {
        'kind!': choice('click type press hover drag'),
      }),
    },
  ),
  tool('canvas', 'Draws on a shared canvas.', `${GATEWAY} node url javaScript`, {
    'action!': choice('present hide navigate eval snapshot'),
    quality: number({ minimum: 0, maximum: 1 }),
  }),
  tool('create_goal', 'Sets a goal.', 'objective! token_budget:number'),
  tool(
    'cron',
    'Manages scheduled jobs.',
    `${GATEWAY} jobId text`,
    {
      'action!': choice('status list get add update remove run'),
      job: job((schema) => schema),
      patch: job(orNull),
      contextMessages: between(0, 10),
    },
    OPEN,
  ),
  tool(
    'dir_fetch',
    'Copies a folder from a paired device.',
    `node! path! maxBytes:count ${GATEWAY}`,
  ),
  tool('dir_list', 'Lists a folder on a paired device.', `node! path! pageToken ${GATEWAY}`),
  tool(
    'edit',
    'Replaces exact texts in a file.',
    'path!',
    { 'edits!': array(object('oldText! newText!', {}, CLOSED)) },
    CLOSED,
  ),
  tool(
    'exec',
    'Runs a shell command.',
    'command! workdir yieldMs:number background:boolean timeout:number pty:boolean',
    {
      env: { type: 'object', patternProperties: { '^.*$': string() } },
      host: choice('auto sandbox gateway node'),
    },
  ),
  tool(
    'file_fetch',
    'Copies a file from a paired device.',
    `node! path! maxBytes:count ${GATEWAY}`,
  ),
  tool('file_write', 'Copies a file to a paired device.', 'node! path! contentBase64 mimeType', {
    overwrite: boolean({ default: false }),
  }),
  tool('gateway', 'Restarts or configures the gateway.', `${GATEWAY} path raw reason`, {
    'action!': choice('restart config.get config.schema.lookup config.apply'),
    replacePaths: array(string(), { maxItems: 256 }),
  }),
  tool('get_goal', 'Gives the current goal.', ''),
  tool('memory_get', 'Recalls a stored note.', 'path! from:count lines:count', {}, CLOSED),
  tool(
    'memory_search',
    'Searches the stored notes.',
    'query! maxResults:count minScore:number',
    {},
    CLOSED,
  ),
  tool('message', 'Sends a chat message.', `message ${MESSAGE_PARAMETERS}`, {
    'action!': choice('send broadcast'),
    attachments: array(object('media name mimeType', { type: choice('image audio video file') })),
  }),
  tool(
    'node_inference',
    'Asks a model on a paired device.',
    'node model prompt system',
    {
      'action!': anyOf(...constants('discover', 'run')),
      temperature: number({ minimum: 0, maximum: 2 }),
      timeoutMs: between(1, 600_000),
    },
    CLOSED,
  ),
  tool('nodes', 'Controls paired devices.', `${GATEWAY} node title body`, {
    'action!': choice('status describe pending approve reject notify'),
    fps: number({ exclusiveMinimum: 0 }),
  }),
  tool(
    'process',
    'Manages commands in the background.',
    'action! sessionId data keys:strings eof:boolean',
  ),
  tool('read', 'Reads a file.', 'path! offset:number limit:number'),
  tool('session_status', 'Describes a session.', 'sessionKey model'),
  tool(
    'sessions_history',
    'Gives the messages of a session.',
    'sessionKey! limit:count includeTools:boolean',
  ),
  tool('sessions_list', 'Lists the sessions.', 'kinds:strings limit:count', { agentId: AGENT_ID }),
  tool('sessions_send', 'Writes to a session.', 'message! sessionKey', { agentId: AGENT_ID }),
  tool('sessions_spawn', 'Hands a task to a new session.', 'task! label model', {
    runtime: choice('subagent'),
    attachments: array(object('name! content!', { encoding: choice('utf8 base64') }), {
      maxItems: 50,
    }),
  }),
  tool('sessions_yield', 'Waits for other sessions.', 'message'),
  tool(
    'skill_workshop',
    'Proposes a skill.',
    'name query',
    {
      'action!': choice('create update list inspect apply'),
      description: string({ maxLength: 160 }),
      support_files: array(object('path! content!', {}, CLOSED)),
    },
    CLOSED,
  ),
  tool('subagents', 'Lists the helpers.', 'recentMinutes:count', { action: choice('list') }),
  tool('tts', 'Speaks a text.', 'text! channel timeoutMs:count'),
  tool('update_goal', 'Closes the goal.', 'note', { 'status!': choice('complete blocked') }),
  tool('video_generate', 'Makes a video.', 'prompt model images:strings', {
    providerOptions: { type: 'object', patternProperties: { '^.*$': {} } },
  }),
  tool('web_fetch', 'Fetches a web page.', 'url!', {
    extractMode: choice('markdown text', { default: 'markdown' }),
  }),
  tool('web_search', 'Searches the web.', 'query! country domain_filter:strings', {
    max_tokens: number({ minimum: 1, maximum: 1_000_000 }),
  }),
  tool('write', 'Writes a whole file.', 'path! content!'),
]
