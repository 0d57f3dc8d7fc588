import type { AgentProfile } from '../profile.ts'
import { array, choice, DRAFT_2020, object, safeInteger, toolsWith } from '../schema.ts'
import { ENVIRONMENT, systemPromptFor, TITLE_RULES } from '../words.ts'
import { chatStep } from './chat-messages.ts'

// It follows what the agent sends through the provider `@ai-sdk/openai-compatible`.

const tool = toolsWith(DRAFT_2020)
const COMMON = { max_tokens: 32_000, stream: true, stream_options: { include_usage: true } }

export const opencode: AgentProfile = {
  name: 'opencode',
  title: 'OpenCode',
  version: '1.18.21',
  api: 'chat',
  system: `${systemPromptFor('a command-line tool for programmers')} ${ENVIRONMENT}`,
  tools: [
    tool('bash', 'Runs a shell command.', 'command! workdir', {
      timeout: safeInteger({ minimum: Number.MIN_SAFE_INTEGER, exclusiveMinimum: 0 }),
    }),
    tool(
      'edit',
      'Replaces exact text in a file.',
      'filePath! oldString! newString! replaceAll:boolean',
    ),
    tool('glob', 'Finds files by name.', 'pattern! path'),
    tool('grep', 'Finds text in files.', 'pattern! path include'),
    tool('read', 'Reads a file.', 'filePath!', { offset: safeInteger(), limit: safeInteger() }),
    tool('skill', 'Loads a skill.', 'name!'),
    tool(
      'task',
      'Hands a task to a helper.',
      'description! prompt! subagent_type! task_id command',
    ),
    tool('todowrite', 'Replaces the list of things to do.', '', {
      'todos!': array(object('content! status! priority!')),
    }),
    tool('webfetch', 'Fetches a web page.', 'url! timeout:number', {
      format: choice('text markdown html', { default: 'markdown' }),
    }),
    tool('write', 'Writes a whole file.', 'content! filePath!'),
  ],
  bytes: { system: 9500, tools: 21_000 },
  fields: { ...COMMON, tool_choice: 'auto' },
  open: (system, task) => ({
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: task },
    ],
  }),
  // Reasoning goes back under this name, whichever it came by.
  continueWith: (step) =>
    chatStep(step, { content: step.content, reasoning_content: step.reasoning?.text }),
  actions: {
    read: { tool: 'read', limit: 'limit', args: (filePath) => ({ filePath }) },
    run: { tool: 'bash', args: (command) => ({ command }) },
  },
  reader: { breaksOn: ['missing-id', 'object-arguments', 'wrong-type'], needs: [] },
  sideRequests: [
    {
      id: 'title',
      title: 'asking for a title',
      body: (question) => ({
        ...COMMON,
        messages: [
          { role: 'system', content: TITLE_RULES },
          { role: 'user', content: 'Here is the conversation:\n' },
          { role: 'user', content: question },
        ],
      }),
      expects: { is: 'title' },
    },
  ],
}
