//! Who someone is, and what they may use: people, sessions, tokens, OpenID Connect, and the OAuth
//! server for MCP clients.
