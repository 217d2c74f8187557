// Plays a hub and a worker with the official TypeScript SDK. Arguments: the transport and the server's address.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [kind, address] = process.argv.slice(2);
const transports = {
  http: () => new StreamableHTTPClientTransport(new URL("/mcp", address)),
  sse: () => new SSEClientTransport(new URL("/sse", address)),
  stdio: () => new StdioClientTransport({ command: "whiteboard", args: ["stdio", "--url", address] }),
};
const client = new Client({ name: "typescript", version: "1" });
await client.connect(transports[kind]());
assert.equal((await client.listTools()).tools.length, 25);
assert.match((await client.getPrompt({ name: "hub", arguments: { room: kind } })).messages[0].content.text, /room_create/);

async function call(name, args, options) {
  const result = await client.callTool({ name, arguments: args }, undefined, options);
  assert.ok(!result.isError, result.content[0].text);
  return result.content[0].text;
}

const created = await call("room_create", { name: kind });
const [hub, room] = [/wbm_\w+/, /wbr_\w+/].map((pattern) => created.match(pattern)[0]);
let progressed = false;
const inbox = call("board_pending", { token: hub, wait_seconds: 30 });
const answer = call("board_ask", { token: room, author: "worker", title: "Which currency?", content: "?", wait_seconds: 30 }, { onprogress: () => (progressed = true) });
await call("board_answer", { token: hub, question_id: (await inbox).match(/q-\w{8}/)[0], answer: "Euros." });
assert.match(await answer, /Euros\./);
assert.ok(progressed);
assert.ok((await client.callTool({ name: "board_read", arguments: { token: "wrong" } })).isError);
await client.close();
console.log("works over", kind);
