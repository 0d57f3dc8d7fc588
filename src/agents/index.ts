import type { AgentName } from './names.ts'
import type { AgentProfile } from './profile.ts'
import { claudeCode } from './profiles/claude-code.ts'
import { codex } from './profiles/codex.ts'
import { openclaw } from './profiles/openclaw.ts'
import { opencode } from './profiles/opencode.ts'
import { pi } from './profiles/pi.ts'

export const PROFILES: Record<AgentName, AgentProfile> = {
  'claude-code': claudeCode,
  codex,
  opencode,
  pi,
  openclaw,
}

/** Its name and its minor version, such as "Codex 0.149". */
export function labelOf({ title, version }: AgentProfile): string {
  return `${title} ${version.split('.').slice(0, 2).join('.')}`
}
