# yaml-language-server: $schema=toolkiln-overlay.schema.json
#
# Only the operations under `tools` are served. Review them, above all each line that is marked for a check.
#
# A tool's `effect` is read, write or destructive. A read may be retried. A destructive tool is served only
# with MCP_ALLOW_DELETE=true. A tool may also have:
#   description: "..."                       replaces the document's
#   confirm: true                            the agent must ask the user first
#   hidden: {source: agent}                  always sent, never shown
#   keep: {from: getThing, fields: [name]}   for a PUT: sends back the fields that the caller omits

# server:
#   name: my-mcp
#   rate_limit: 600/minute
#   instructions: "What an agent should know before it uses any tool."

auth:
  # none: the gateway sends its own BFF_API_KEY. forward: it sends the caller's token.
  # exchange: it trades the caller's token at AUTH_BASE_URL.
  # A tool's `scope` is enforced in mode exchange, and when MCP_JWKS_URL is set.
  mode: none

result:
  select: true  # read tools take `_select`, a JMESPath filter
