"""The gateway as a server of the mcp SDK."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import mcp_types as types
import msgspec
from mcp import MCPError
from mcp.server import CacheHint, Server
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.request_state import RequestStateBoundary, RequestStateSecurity

from toolkiln.call import Call, Caller, trace_headers
from toolkiln.errors import Refusal
from toolkiln.gateway import Gateway
from toolkiln.protocol import LIST_TTL_MS, MODERN_VERSION

APPROVAL_SECONDS = 120
Context = ServerRequestContext[Any, Any]
_FORMS = types.ClientCapabilities(elicitation=types.ElicitationCapability(form=types.FormElicitationCapability()))
_current: ContextVar[Call] = ContextVar("call")


def sdk_server(gateway: Gateway, begin: Callable[[Context], Call]) -> Server[Any]:
    """`begin` gives the `Call` that a request belongs to, with its token."""

    async def track(ctx: Context, call_next: CallNext) -> HandlerResult:
        """Outermost, so that a call that the SDK itself refuses is audited too."""
        _current.set(call := begin(ctx))
        if ctx.method != "tools/call":
            return await call_next(ctx)
        call.read(ctx.params)
        try:
            return await call_next(ctx)
        finally:
            gateway.record(call, "rejected")

    async def list_tools(context: Context, params: object) -> types.ListToolsResult:
        call = _current.get()
        try:
            caller: Caller = call.caller or await gateway.authenticator.identify(call.token, call.address)
        except Refusal as refusal:
            raise MCPError(code=types.INVALID_REQUEST, message=refusal.message) from None
        return types.ListToolsResult(tools=msgspec.json.decode(gateway.listing(caller)))

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        call, meta = _current.get(), context.meta or {}
        call.trace = trace_headers(meta.get("traceparent"), meta.get("tracestate")) or call.trace
        answer = (params.input_responses or {}).get("confirm")
        if isinstance(answer, types.ElicitResult) and answer.action != "accept":
            call.human = "declined"
        elif params.request_state is not None:  # The boundary has checked its seal, caller, arguments and age.
            call.human = "approved" if isinstance(answer, types.ElicitResult) else "declined"
        elif context.protocol_version == MODERN_VERSION and context.session.check_client_capability(_FORMS):
            call.human = "reachable"
        result = await gateway.call(call)
        if result.outcome == "unknown_tool":
            raise MCPError(code=types.INVALID_PARAMS, message=result.text)
        if result.outcome == "confirmation_asked":
            form = types.ElicitRequestFormParams(
                message=result.text, requested_schema={"type": "object", "properties": {}}
            )
            return types.InputRequiredResult(
                input_requests={"confirm": types.ElicitRequest(params=form)}, request_state="confirm"
            )
        return types.CallToolResult.model_validate({"content": result.content, "isError": result.is_error})

    def principal(context: Context) -> str:
        call = _current.get()
        return call.caller.key if call.caller and context.request else call.token

    server: Server[Any] = Server(
        gateway.server.name,
        version=gateway.server.version,
        instructions=gateway.instructions or None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        get_tool_input_schema=lambda name: None,
        cache_hints={"tools/list": CacheHint(LIST_TTL_MS, "private")},
    )
    sealing = RequestStateSecurity(
        keys=[gateway.settings.mcp_secret_key], ttl=APPROVAL_SECONDS, bind_principal=principal
    )
    server.middleware[:] = [track, RequestStateBoundary(sealing, default_audience=gateway.server.name)]
    return server
