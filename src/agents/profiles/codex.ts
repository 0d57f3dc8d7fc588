import type { Body } from '../../shrink/paths.ts'
import { encodeTools } from '../encode-tools.ts'
import type { AgentProfile, AgentTool } from '../profile.ts'
import { array, CLOSED, choice, object, toolsWith } from '../schema.ts'
import { ENVIRONMENT, SESSION_ID, systemPromptFor } from '../words.ts'
import { inputMessage, reasoningItem } from './responses-items.ts'

// It follows what the agent sends to a provider of the user's own, with `wire_api = "responses"`.

const tool = toolsWith(CLOSED)
const ITEMS = array(object('type text name path image_url audio_url', {}, CLOSED))
const LOOSE = { strict: false }

const EXEC = tool(
  'exec_command',
  'Runs a shell command.',
  'cmd! justification login:boolean max_output_tokens:number prefix_rule:strings shell tty:boolean workdir yield_time_ms:number',
  { sandbox_permissions: choice('use_default require_escalated') },
)
const HELPERS = [
  tool('close_agent', 'Dismisses a helper.', 'target!'),
  tool('resume_agent', 'Calls a helper back.', 'id!'),
  tool('send_input', 'Writes to a helper.', 'target! message interrupt:boolean', { items: ITEMS }),
  tool(
    'spawn_agent',
    'Starts a helper.',
    'message model reasoning_effort service_tier fork_context:boolean',
    { items: ITEMS },
  ),
  tool('wait_agent', 'Waits for helpers.', 'targets!:strings timeout_ms:number'),
]
const TOOLS: AgentTool[] = [
  EXEC,
  tool(
    'write_stdin',
    'Types into a running command.',
    'session_id!:number chars max_output_tokens:number yield_time_ms:number',
  ),
  tool('update_plan', 'Replaces the plan.', 'explanation', {
    'plan!': array(object('step!', { 'status!': choice('pending in_progress completed') }, CLOSED)),
  }),
  tool('request_user_input', 'Asks the user to choose.', '', {
    'questions!': array(
      object(
        'id! header! question!',
        { 'options!': array(object('label! description!', {}, CLOSED)) },
        CLOSED,
      ),
    ),
  }),
  tool('view_image', 'Shows you an image file.', 'path!'),
  tool('get_goal', 'Gives the current goal.', ''),
  tool('create_goal', 'Sets a goal.', 'objective! token_budget:integer'),
  tool('update_goal', 'Closes the goal.', '', { 'status!': choice('complete blocked') }),
  ...HELPERS.map((helper) => ({ ...helper, namespace: 'multi_agent_v1' })),
]

const FIELDS = {
  tool_choice: 'auto',
  parallel_tool_calls: true,
  reasoning: { summary: 'auto' },
  store: false,
  stream: true,
  include: ['reasoning.encrypted_content'],
  prompt_cache_key: SESSION_ID,
  client_metadata: { session_id: SESSION_ID, 'x-codex-window-id': `${SESSION_ID}:0` },
}
const SYSTEM = systemPromptFor('a coding agent in a terminal')

function open(system: string, task: string): { instructions: string; input: Body[] } {
  const messages = [
    inputMessage('developer', 'Commands need no approval.', 'No skills are installed.'),
    inputMessage('user', `<environment_context>\n${ENVIRONMENT}\n</environment_context>`),
    inputMessage('user', task),
  ]
  return {
    instructions: system,
    input: messages.map((one, at) => ({ ...one, id: `msg_own${at}` })),
  }
}

const TICKET: AgentTool = {
  ...tool('find_ticket', 'Finds a ticket by its number.', 'number!:integer'),
  namespace: 'mcp__tracker',
}

/** With the name of a GPT model, it offers these as well. */
const GPT_TOOLS = [
  {
    type: 'custom',
    name: 'apply_patch',
    description: 'Changes files. Write the patch as it is, not as JSON.',
    format: {
      type: 'grammar',
      syntax: 'lark',
      definition:
        'start: "*** Begin Patch" LF line+ "*** End Patch" LF?\nline: /.+/ LF\n%import common.LF\n',
    },
  },
  {
    type: 'tool_search',
    execution: 'client',
    description: 'Finds further tools.',
    parameters: object('query! limit:number', {}, CLOSED),
  },
  { type: 'web_search', external_web_access: false, search_content_types: ['text', 'image'] },
]
const PATCHED = [
  {
    type: 'custom_tool_call',
    call_id: 'call00000',
    name: 'apply_patch',
    input: '*** Begin Patch\n*** Add File: notes.txt\n+Nothing yet.\n*** End Patch\n',
  },
  { type: 'custom_tool_call_output', call_id: 'call00000', output: 'Added notes.txt.' },
  { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'It is there.' }] },
]

export const codex: AgentProfile = {
  name: 'codex',
  title: 'Codex',
  version: '0.149.0',
  api: 'responses',
  system: SYSTEM,
  tools: TOOLS,
  toolFields: LOOSE,
  otherTools: [{ type: 'web_search', external_web_access: false }],
  bytes: { system: 24_000, tools: 18_000 },
  fields: FIELDS,
  open,
  // It keeps the id of each item, and drops the status and the annotations.
  continueWith: ({ content, reasoning, calls, itemId }) => [
    ...(reasoning
      ? [
          {
            ...reasoningItem(reasoning),
            id: itemId('reasoning'),
            encrypted_content: reasoning.signature ?? null,
          },
        ]
      : []),
    ...(content
      ? [
          {
            type: 'message',
            id: itemId('message') ?? 'msg_reply',
            role: 'assistant',
            content: [{ type: 'output_text', text: content }],
          },
        ]
      : []),
    ...calls.map(({ id, name, arguments: args }) => ({
      type: 'function_call',
      id: itemId('function_call', id),
      name,
      arguments: args,
      call_id: id,
    })),
    ...calls.map(({ id, result }) => ({
      type: 'function_call_output',
      id: `fco_${id}`,
      call_id: id,
      output: `Exit code 0.\nOutput:\n${result}`,
    })),
  ],
  actions: {
    read: { tool: EXEC.name, limit: 'max_output_tokens', args: (path) => ({ cmd: `cat ${path}` }) },
    run: { tool: EXEC.name, args: (cmd) => ({ cmd }) },
  },
  // It acts on finished items alone, and drops one that its types cannot hold.
  reader: {
    breaksOn: ['unclosed-block', 'object-arguments', 'missing-id', 'blank-arguments'],
    needs: [
      { event: 'response.completed', fields: { 'response.id': 'string' } },
      {
        event: 'response.completed',
        within: 'response.usage',
        fields: { input_tokens: 'number', output_tokens: 'number', total_tokens: 'number' },
      },
      {
        event: 'response.completed',
        within: 'response.usage.input_tokens_details',
        fields: { cached_tokens: 'number' },
      },
      {
        event: 'response.completed',
        within: 'response.usage.output_tokens_details',
        fields: { reasoning_tokens: 'number' },
      },
      {
        event: 'response.output_item.done',
        within: 'item',
        ofType: 'message',
        fields: { role: 'string', content: 'array' },
      },
      {
        event: 'response.output_item.done',
        within: 'item',
        ofType: 'function_call',
        fields: { name: 'string', call_id: 'string', arguments: 'string' },
      },
    ],
  },
  sideRequests: [
    {
      id: 'mcp-tool',
      title: 'calling an MCP tool',
      body: (question) => ({
        ...FIELDS,
        ...open(SYSTEM, question),
        tools: encodeTools('responses', [EXEC, TICKET], LOOSE),
      }),
      // A server may show the model the tool under a longer name, so the question gives none.
      expects: {
        is: 'call',
        tool: TICKET,
        args: { number: 4821 },
        question: 'Use the tool for tickets to find ticket 4821.',
      },
    },
    {
      id: 'gpt-tools',
      title: 'given the name of a GPT model',
      body(question) {
        const { instructions, input } = open(SYSTEM, 'Add notes.txt.')
        return {
          ...FIELDS,
          reasoning: { effort: 'medium' },
          text: { verbosity: 'low' },
          instructions,
          input: [...input, ...PATCHED, inputMessage('user', question)],
          tools: [...encodeTools('responses', [EXEC], LOOSE), ...GPT_TOOLS],
        }
      },
      expects: { is: 'answer' },
    },
  ],
}
