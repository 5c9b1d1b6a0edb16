"""The MCP server: a thin face over `Project`, for LLM clients."""
