import { tryParseJson } from '../../json.ts'
import type { Body } from '../../shrink/paths.ts'
import type { AgentProfile } from '../profile.ts'
import { CLOSED, object } from '../schema.ts'
import { ENVIRONMENT, SESSION_ID, systemPromptFor, TITLE_RULES } from '../words.ts'
import { CLAUDE_CODE_TOOLS } from './claude-code-tools.ts'

// It follows the public captures in WEIFENG2333/phistory, and the agent's session logs.

const VERSION = '2.1.240'
const CACHED = { cache_control: { type: 'ephemeral' } }
const text = (words: string, more: Body = {}): Body => ({ type: 'text', text: words, ...more })
const reminder = (words: string): Body => text(`<system-reminder>\n${words}\n</system-reminder>`)
/** Some servers look for this line, and take it out of the prompt. */
const BILLING = text(`x-anthropic-billing-header: cc_version=${VERSION}; cc_entrypoint=cli;`)
const IDENTITY = 'You work in a terminal, for a programmer.'
const COMMON = {
  metadata: {
    user_id: JSON.stringify({
      device_id: 'd'.repeat(64),
      account_uuid: '',
      session_id: SESSION_ID,
    }),
  },
  max_tokens: 64_000,
  stream: true,
}

export const claudeCode: AgentProfile = {
  name: 'claude-code',
  title: 'Claude Code',
  version: VERSION,
  api: 'messages',
  query: 'beta=true',
  headers: {
    'anthropic-beta': [
      'claude-code-20250219',
      'interleaved-thinking-2025-05-14',
      'context-management-2025-06-27',
      'prompt-caching-scope-2026-01-05',
      'mid-conversation-system-2026-04-07',
      'effort-2025-11-24',
    ].join(),
  },
  system: systemPromptFor('a coding agent'),
  tools: CLAUDE_CODE_TOOLS,
  bytes: { system: 15_500, tools: 79_000 },
  fields: {
    ...COMMON,
    thinking: { type: 'adaptive', display: 'omitted' },
    context_management: { edits: [{ type: 'clear_thinking_20251015', keep: 'all' }] },
    output_config: { effort: 'high' },
  },
  open: (system, task) => ({
    system: [BILLING, text(IDENTITY, CACHED), text(system, CACHED)],
    messages: [
      { role: 'user', content: [reminder(ENVIRONMENT), text(task, CACHED)] },
      { role: 'system', content: 'No skills and no helpers are installed.' },
    ],
  }),
  continueWith: ({ content, reasoning, calls }) => [
    {
      role: 'assistant',
      content: [
        ...(reasoning
          ? [{ type: 'thinking', thinking: reasoning.text, signature: reasoning.signature ?? '' }]
          : []),
        ...(content.trim() ? [text(content)] : []),
        ...calls.map(({ id, name, arguments: args }) => ({
          type: 'tool_use',
          id,
          name,
          input: tryParseJson(args) ?? {},
        })),
      ],
    },
    {
      role: 'user',
      content: [
        ...calls.map(({ id, name, result }) => ({
          tool_use_id: id,
          type: 'tool_result',
          content: result,
          ...(name === 'Bash' && { is_error: false, ...CACHED }),
        })),
        ...(calls[0]?.name === 'Read' ? [reminder('Go on with the task.')] : []),
      ],
    },
  ],
  actions: {
    read: { tool: 'Read', limit: 'limit', args: (path) => ({ file_path: path }) },
    run: { tool: 'Bash', args: (command) => ({ command }) },
  },
  reader: {
    breaksOn: [
      ...['missing-field', 'missing-event', 'unnamed-event', 'block-mismatch', 'shared-index'],
      ...['unclosed-block', 'string-input', 'missing-id', 'duplicate-id'],
    ],
    needs: [
      { event: 'message_start', fields: { 'message.usage.input_tokens': 'number' } },
      { event: 'message_delta', fields: { 'usage.output_tokens': 'number' } },
    ],
  },
  sideRequests: [
    {
      id: 'title',
      title: 'asking for a title',
      body: (question) => ({
        ...COMMON,
        system: [
          BILLING,
          text(IDENTITY),
          text(`${TITLE_RULES} Answer in JSON, as {"title": "..."}.`),
        ],
        messages: [{ role: 'user', content: [text(question)] }],
        tools: [],
        thinking: { type: 'disabled' },
        output_config: {
          effort: 'high',
          format: { type: 'json_schema', schema: object('title!', {}, CLOSED) },
        },
      }),
      expects: { is: 'title' },
    },
  ],
}
