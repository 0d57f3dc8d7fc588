import type { Body } from '../../shrink/paths.ts'
import { encodeTools } from '../encode-tools.ts'
import type { AgentProfile } from '../profile.ts'
import { array, CLOSED, object, toolsWith } from '../schema.ts'
import { ENVIRONMENT, systemPromptFor } from '../words.ts'
import { chatStep } from './chat-messages.ts'

// It follows what the agent sends to a model with `api: "openai-completions"` and `reasoning: true`.

const tool = toolsWith({})
const SYSTEM = `${systemPromptFor('a coding assistant')} ${ENVIRONMENT}`
const FIELDS = {
  stream: true,
  stream_options: { include_usage: true },
  store: false,
  max_completion_tokens: 16_384,
  reasoning_effort: 'medium',
}
/** An extension's tool may ask to be sampled under its schema. */
const STRICT = tool('set_timer', 'Starts a timer.', 'label! seconds!:integer', {}, CLOSED)

const open = (system: string, task: string): Body => ({
  messages: [
    { role: 'developer', content: system },
    { role: 'user', content: [{ type: 'text', text: task }] },
  ],
})

export const pi: AgentProfile = {
  name: 'pi',
  title: 'pi',
  version: '0.84.2',
  api: 'chat',
  system: SYSTEM,
  tools: [
    tool('read', 'Reads a file.', 'path! offset:number limit:number'),
    tool('bash', 'Runs a shell command.', 'command! timeout:number'),
    tool('edit', 'Replaces exact texts in a file.', 'path!', {
      'edits!': array(object('oldText! newText!')),
    }),
    tool('write', 'Writes a whole file.', 'path! content!'),
  ],
  toolFields: { strict: false },
  bytes: { system: 2600, tools: 2900 },
  fields: FIELDS,
  open,
  continueWith(step) {
    const [field] = step.reasoning?.fields ?? []
    return chatStep(step, {
      content: step.content.trim() ? step.content : null,
      ...(field && { [field]: step.reasoning?.text }),
    })
  },
  actions: {
    read: { tool: 'read', limit: 'limit', args: (path) => ({ path }) },
    run: { tool: 'bash', args: (command) => ({ command }) },
  },
  reader: { breaksOn: ['object-arguments'], needs: [] },
  sideRequests: [
    {
      id: 'strict-tool',
      title: 'offering a `strict` tool under tool_choice "auto"',
      body: (question) => ({
        ...FIELDS,
        ...open(SYSTEM, question),
        tools: encodeTools('chat', [STRICT], { strict: true }),
        tool_choice: 'auto',
      }),
      expects: {
        is: 'call',
        tool: STRICT,
        args: { label: 'tea', seconds: 180 },
        question: 'Set a timer of 180 seconds with the label "tea".',
      },
    },
  ],
}
