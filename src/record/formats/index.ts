import type { LogFormat } from '../log-format.ts'
import { claudeCode } from './claude-code.ts'
import { codex } from './codex.ts'
import { har } from './har.ts'
import { langfuse } from './langfuse.ts'
import { liteLlm } from './litellm.ts'
import { openTelemetry } from './open-telemetry.ts'
import { openCode } from './opencode.ts'
import { pi } from './pi.ts'
import { requests } from './requests.ts'

/** The first that matches reads a row, so the loosest comes last. */
export const LOG_FORMATS: readonly LogFormat[] = [
  claudeCode,
  codex,
  pi,
  openCode,
  langfuse,
  openTelemetry,
  har,
  liteLlm,
  requests,
]
