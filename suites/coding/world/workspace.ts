import { posix } from 'node:path'

export const ROOT = '/repo'
export type Files = Record<string, string>

/** A failure that the model is told of, as a real tool would tell it. */
export class ToolError extends Error {}

export interface ScriptResult {
  output: string
  failed?: boolean
}

/** Someone else's change to a file. */
export interface OutsideChange {
  path: string
  text: string
  /** What the file must be in the end, once this has landed. */
  after: string
}

/** One case's copy of the repository. Paths are relative to its root. */
export class Workspace {
  readonly before: ReadonlyMap<string, string>
  readonly files: Map<string, string>
  /** What `npm run NAME` does. */
  scripts: Record<string, (workspace: Workspace) => ScriptResult> = {}
  /** Each lands just before the next edit or write of its file, until the model has changed that. */
  outsideChanges: OutsideChange[] = []
  readonly landed: OutsideChange[] = []
  /** When each file, script or fact was first looked at. */
  readonly firstSeen = new Map<string, number>()
  /** A folder otherwise exists only through the files in it. */
  readonly madeFolders = new Set<string>()
  lastChange = 0
  lastTestRun = 0
  private readonly stale = new Set<string>()
  private clock = 0

  constructor(files: Files) {
    this.before = new Map(Object.entries(files))
    this.files = new Map(this.before)
  }

  tick(): number {
    return ++this.clock
  }

  see(key: string): void {
    if (!this.firstSeen.has(key)) this.firstSeen.set(key, this.tick())
    this.stale.delete(key)
  }

  /** The files at or below a path, in order. */
  under(path: string): string[] {
    return [...this.files.keys()]
      .filter((file) => (path === '' ? !file.startsWith('../') : `${file}/`.startsWith(`${path}/`)))
      .sort()
  }

  isFolder(path: string): boolean {
    return !this.files.has(path) && this.under(path).length > 0
  }

  read(path: string): string {
    const text = this.files.get(path)
    if (text === undefined) {
      const why = this.isFolder(path) ? 'Is a directory' : 'No such file or directory'
      throw new ToolError(`${path || '.'}: ${why}`)
    }
    this.see(path)
    return text
  }

  /** The text that a change is about to start from. */
  latest(path: string): string {
    const at = this.outsideChanges.findIndex((change) => change.path === path)
    const [change] = at < 0 ? [] : this.outsideChanges.splice(at, 1)
    if (!change) return this.files.get(path) ?? this.read(path)
    this.files.set(path, change.text)
    this.stale.add(path)
    this.landed.push(change)
    return change.text
  }

  refuseUnread(path: string): void {
    if (!this.firstSeen.has(path)) throw new ToolError(`Read ${path} before you change it.`)
  }

  refuseStale(path: string): void {
    if (!this.stale.has(path)) return
    throw new ToolError(`${path} has changed on disk since you read it. Read it again.`)
  }

  /** `undefined` removes the file. */
  write(path: string, text: string | undefined): void {
    if (this.isFolder(path)) throw new ToolError(`${path || '.'}: Is a directory`)
    if (text === this.files.get(path)) return
    if (text === undefined) this.files.delete(path)
    else this.files.set(path, text)
    this.outsideChanges = this.outsideChanges.filter((change) => change.path !== path)
    this.see(path)
    if (!path.startsWith('../')) this.lastChange = this.tick()
  }
}

/** A path as the model wrote it, made relative to the root. One outside it starts with `../`. */
export function resolvePath(path: string, folder = ''): string {
  return posix.relative(ROOT, posix.resolve(ROOT, folder, path))
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n')
}

export function joinLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('')
}
