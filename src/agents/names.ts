/** The agents that have a profile, as `--agents` names them. */
export const AGENT_NAMES = ['claude-code', 'codex', 'opencode', 'pi', 'openclaw'] as const

export type AgentName = (typeof AGENT_NAMES)[number]
