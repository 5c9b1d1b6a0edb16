"""Register the MCP server with coding agents, and tell them when to use it."""
