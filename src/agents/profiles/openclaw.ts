import type { AgentProfile } from '../profile.ts'
import { ENVIRONMENT, systemPromptFor } from '../words.ts'
import { OPENCLAW_TOOLS } from './openclaw-tools.ts'
import { inputMessage, reasoningItem } from './responses-items.ts'

// It follows what the agent sends to a model with `api: "openai-responses"`.

export const openclaw: AgentProfile = {
  name: 'openclaw',
  title: 'OpenClaw',
  version: '2026.7.1',
  api: 'responses',
  system: systemPromptFor('a personal assistant'),
  // None says whether it is `strict`, which on this API may mean that it is.
  tools: OPENCLAW_TOOLS,
  bytes: { system: 31_000, tools: 55_000 },
  fields: { stream: true, max_output_tokens: 8192, store: false },
  open: (system, task) => ({
    input: [
      inputMessage('system', system),
      inputMessage('user', `[Mon 2026-07-06 09:00 UTC] ${ENVIRONMENT}`),
      inputMessage('user', `[Mon 2026-07-06 09:01 UTC] ${task}`),
    ],
  }),
  // No item goes back with its id or its status.
  continueWith: ({ content, reasoning, calls }) => [
    ...(reasoning ? [reasoningItem(reasoning)] : []),
    ...(content
      ? [
          {
            type: 'message',
            role: 'assistant',
            content: [{ type: 'output_text', text: content, annotations: [] }],
          },
        ]
      : []),
    ...calls.map(({ id, name, arguments: args }) => ({
      type: 'function_call',
      call_id: id,
      name,
      arguments: args,
    })),
    ...calls.map(({ id, result }) => ({
      type: 'function_call_output',
      call_id: id,
      output: result,
    })),
  ],
  actions: {
    read: { tool: 'read', limit: 'limit', args: (path) => ({ path }) },
    run: { tool: 'exec', args: (command) => ({ command }) },
  },
  reader: { breaksOn: ['missing-id', 'object-arguments'], needs: [] },
  sideRequests: [],
}
