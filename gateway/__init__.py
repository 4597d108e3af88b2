"""HTTP, WebSocket and MCP in front of the env service. It is a client, and decides nothing."""
