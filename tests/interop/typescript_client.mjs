// Connects an official TypeScript client, makes the calls in $PLAN, and prints what it saw as JSON.
//
// library  "sdk" (version 1) or "client" (version 2)
// url      the gateway, with `token` if it needs one; or
// stdio    {command, args, env}: a server to start, as a desktop host does
// modern   true to negotiate the modern era
// human    "accept" or "decline": declares elicitation, and answers every question so
// calls    [[name, arguments], ...]
const { library, url, token, stdio, modern, human, calls = [] } = JSON.parse(process.env.PLAN);

const modules = {
  sdk: ["sdk/client/index.js", "sdk/client/streamableHttp.js", "sdk/client/stdio.js", "sdk/types.js"],
  client: ["client", "client/stdio"],
}[library];
const { Client, StreamableHTTPClientTransport, StdioClientTransport, ElicitRequestSchema } = Object.assign(
  {},
  ...(await Promise.all(modules.map((name) => import(`@modelcontextprotocol/${name}`)))),
);

const client = new Client(
  { name: "interop", version: "1" },
  { ...(modern && { versionNegotiation: { mode: "auto" } }), ...(human && { capabilities: { elicitation: {} } }) },
);
const questions = [];
if (human) {
  client.setRequestHandler(ElicitRequestSchema ?? "elicitation/create", ({ params }) => {
    questions.push(params.message);
    return human === "accept" ? { action: human, content: {} } : { action: human };
  });
}
const options = token && { requestInit: { headers: { Authorization: `Bearer ${token}` } } };
const transport = stdio
  ? new StdioClientTransport({ ...stdio, env: { ...process.env, ...stdio.env } })
  : new StreamableHTTPClientTransport(new URL(url), options);

try {
  await client.connect(transport);
  const { tools } = await client.listTools();
  const results = [];
  for (const [name, given] of calls) results.push(await client.callTool({ name, arguments: given }));
  const seen = { server: client.getServerVersion(), era: transport.protocolVersion, results, questions };
  console.log(JSON.stringify({ ...seen, tools: tools.map((tool) => tool.name) }));
} finally {
  await client.close();
}
