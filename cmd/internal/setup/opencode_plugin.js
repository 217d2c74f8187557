// Whiteboard's plugin for OpenCode. `whiteboard setup opencode --install` writes this file anew.
// It passes OpenCode's events to `whiteboard hook`, which decides everything.
import { execFile } from "node:child_process"

const command = []

// run never fails: a hook that cannot run says nothing.
function run(event, flags, timeout) {
  return new Promise((resolve) => {
    const options = { timeout, maxBuffer: Infinity }
    const child = execFile(command[0], [...command.slice(1), ...flags], options, (error, stdout, stderr) =>
      resolve({ code: error?.code, stdout, stderr }),
    )
    child.stdin?.on("error", () => {})
    child.stdin?.end(JSON.stringify(event))
  }).catch(() => ({}))
}

export const Whiteboard = async ({ client, directory }) => {
  let servers = {}
  // sessions has, by its id, each session that has had a prompt.
  const sessions = new Map()

  const eventOf = (name, id) => ({ hook_event_name: name, session_id: sessions.get(id)?.name ?? id, cwd: directory, servers })

  async function hook(name, id, details) {
    const { stdout } = await run({ ...eventOf(name, id), ...details }, [], 30_000)
    try {
      return JSON.parse(stdout).hookSpecificOutput ?? {}
    } catch {
      return {}
    }
  }

  async function start(id) {
    const parent = (await client.session.get({ path: { id } }).catch(() => ({}))).data?.parentID
    sessions.set(id, { name: parent ? `${parent}/${id}` : id, isSubagent: Boolean(parent) })
    return parent ? {} : hook("SessionStart", id)
  }

  async function end(id) {
    if (!sessions.has(id)) return
    await sessions.get(id).stopping
    await hook("SessionEnd", id)
    sessions.delete(id)
  }

  // idle starts another turn as soon as something awaits the agent.
  async function idle(id) {
    const session = sessions.get(id)
    if (!session || session.isSubagent) return end(id)
    session.stopping = hook("Stop", id)
    let text = (await session.stopping).additionalContext
    if (!text) {
      const { code, stderr } = await run(eventOf("Stop", id), ["--wait"], 0)
      text = code === 2 && stderr.trim()
    }
    if (text && sessions.has(id)) {
      await client.session.promptAsync({ path: { id }, body: { ...session.choices, parts: [{ type: "text", text }] } })
    }
  }

  return {
    config: async (config) => {
      servers = config.mcp ?? {}
    },

    "chat.message": async ({ sessionID, variant }, { message, parts }) => {
      const answers = sessions.has(sessionID) ? [] : [await start(sessionID)]
      // A turn that this plugin starts keeps the user's agent, and so its permissions.
      sessions.get(sessionID).choices = { agent: message.agent, model: message.model, variant }
      answers.push(await hook("UserPromptSubmit", sessionID))
      const text = answers.flatMap((answer) => answer.additionalContext ?? []).join("\n")
      if (text && parts.length > 0) {
        parts.push({ id: parts.at(-1).id + "w", sessionID, messageID: message.id, type: "text", text, synthetic: true })
      }
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const answer = await hook("PreToolUse", sessionID, { tool_name: tool, tool_input: args })
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason)
      if (answer.updatedInput) {
        // OpenCode makes the call with this very object.
        for (const name of Object.keys(args)) delete args[name]
        Object.assign(args, answer.updatedInput)
      }
    },

    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!result) return
      const response = result.content ?? result.output
      const text = (await hook("PostToolUse", sessionID, { tool_name: tool, tool_input: args, tool_response: response })).additionalContext
      if (!text) return
      if (result.content) result.content.push({ type: "text", text })
      else result.output += "\n\n" + text
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.idle") idle(properties.sessionID).catch(() => {})
      if (type === "session.compacted") await hook("SessionStart", properties.sessionID, { source: "compact" })
      if (type === "session.deleted") await end(properties.info.id)
    },

    dispose: () => Promise.all([...sessions.keys()].map(end)),
  }
}
