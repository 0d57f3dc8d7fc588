import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { appendToJournal } from '../run/journal.ts'
import type { RunRecord } from '../run/record.ts'
import { createRunRedactor } from '../run/run-redactor.ts'
import { type LaunchedServer, launchServer } from '../server/launch.ts'
import { waitForServer } from '../server/wait.ts'
import { secretsInCommand } from '../settings/command-secrets.ts'
import { type Environment, readEnvironment } from '../settings/environment.ts'
import { planLaunch } from '../settings/recipe/apply.ts'
import { defaultPort } from '../settings/recipe/server-flags.ts'
import type { Target } from '../settings/target.ts'
import { formatDuration } from '../text/format.ts'
import { joinLines } from '../text/shell-words.ts'

const LOG_FILE = 'server.log'

export interface ReadyServer {
  launch?: RunRecord['launch']
  launched?: LaunchedServer
  stop(): Promise<void>
}

/** Launches a target's server, or waits for it, as its settings ask. */
export async function readyServer(
  options: { target: Target; folder?: string; signal: AbortSignal },
  baseUrl: string,
): Promise<ReadyServer> {
  const { target, folder, signal } = options
  const { settings, root } = target
  const { recipe, command } = planLaunch(settings, root)
  const environment = command ? readEnvironment(root) : {}
  const env = { ...environment, ...expandVariables(recipe?.env ?? {}, environment) }
  const redact = createRunRedactor(settings, [
    ...secretsInCommand(command, env),
    ...secretsInCommand(recipe?.command, recipe?.env),
  ])
  const journal: (entry: Parameters<typeof appendToJournal>[1]) => void = (entry) =>
    folder && appendToJournal(folder, redact(entry))
  const note = (text: string): void => journal({ type: 'note', text })
  const server = { ...settings, baseUrl }

  const facts: RunRecord['launch'] = {
    command: command ? joinLines(command) : (recipe?.command ?? null),
    loadTimeMs: null,
    recipe: recipe && {
      container: recipe.container ?? null,
      command: command && command !== recipe.command ? recipe.command : undefined,
      env: recipe.env,
    },
  }
  const launch = command || recipe ? redact(facts) : undefined
  // A run that ends while its server loads still tells what it tried.
  if (launch) journal({ type: 'launch', launch })

  if (!command || !launch) {
    const seconds = settings.wait
    const onWaiting = (): void =>
      note(`waiting up to ${formatDuration((seconds ?? 0) * 1000)} for the server`)
    if (seconds) await waitForServer({ server, seconds, signal, onWaiting })
    return { launch, stop: async () => {} }
  }

  note('starting the server')
  const launched = await launchServer({
    command,
    env,
    server,
    signal,
    redact,
    cwd: root,
    waitSeconds: settings.wait,
    mayMove: new URL(baseUrl).port === defaultPort(command),
    onLine: (line) => folder && keepLine(join(folder, LOG_FILE), line),
  })
  note(`the server was ready in ${formatDuration(launched.loadTimeMs)}`)
  return {
    launch: { ...launch, loadTimeMs: launched.loadTimeMs },
    launched,
    async stop() {
      const message = await launched.stop()
      if (message) journal({ type: 'warning', message })
    },
  }
}

function expandVariables(env: Record<string, string>, environment: Environment): Environment {
  const expand = (value: string): string =>
    value.replace(/\$(?:(\w+)|\{(\w+)\})/g, (_, bare, braced) => environment[bare ?? braced] ?? '')
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expand(value)]))
}

function keepLine(path: string, line: string): void {
  try {
    appendFileSync(path, `${line}\n`)
  } catch {
    // A full disk is reported when the record is written. It must not end a run from here.
  }
}
