import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { exec, installOnce } from '../live/provision.ts'

const PACKAGES = [
  'ai@7.1.5',
  '@ai-sdk/openai-compatible@2.0.92',
  '@ai-sdk/mcp@1.0.102',
  '@modelcontextprotocol/server-filesystem@2026.8.31',
  'zod@4',
]

const FILES = {
  'notes.txt': 'The walrus arrives on Tuesday.\n',
  'todo.md': '- buy herring\n- mend the fence\n',
  'data/prices.csv': 'item,price\nherring,3\ncod,7\n',
}

const TASKS = [
  'What does notes.txt say?',
  'Show me the first 2 lines of data/prices.csv.',
  'Which files are in the folder data?',
  'Make a folder called archive.',
  'Rename todo.md to done.md.',
  'Save the word hello in a new file greeting.txt.',
  'How large is notes.txt, and when was it changed?',
  'Find all files that match *.csv under the folder data.',
  'Read both notes.txt and data/prices.csv.',
  'In notes.txt, replace Tuesday with Friday.',
]

/** Runs the AI SDK's tool loop with MCP's file server, which is confined to a new `folder`. */
export async function runMcpAgent(baseURL, folder) {
  const bin = installOnce('mcp-agent', (prefix) =>
    exec('npm', ['install', '--prefix', prefix, ...PACKAGES]),
  )
  const { resolve } = createRequire(bin)
  const names = ['ai', '@ai-sdk/openai-compatible', '@ai-sdk/mcp', '@ai-sdk/mcp/mcp-stdio']
  const [ai, compatible, mcp, stdio] = await Promise.all(names.map((name) => import(resolve(name))))
  rmSync(folder, { recursive: true, force: true })
  for (const [name, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  const client = await mcp.createMCPClient({
    transport: new stdio.Experimental_StdioMCPTransport({
      command: process.execPath,
      args: [resolve('@modelcontextprotocol/server-filesystem/dist/index.js'), folder],
      stderr: 'ignore',
    }),
  })
  try {
    const provider = compatible.createOpenAICompatible({
      name: 'local',
      baseURL,
      includeUsage: true,
    })
    const options = { model: provider('granite'), tools: await client.tools(), temperature: 0 }
    for (const [at, prompt] of TASKS.entries()) {
      // Answers in text take a CPU long, and are never compared.
      const limits = { maxOutputTokens: 64, stopWhen: ai.stepCountIs(at < 2 ? 2 : 1) }
      await ai.streamText({ ...options, ...limits, prompt }).consumeStream()
    }
  } finally {
    await client.close()
  }
}
