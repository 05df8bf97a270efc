# The billing office. Start it with BELAY_PORT=7440. See docs/calling-agents.md.
workflows: [./workflows]
a2a_agents:
  desk: { url: "http://127.0.0.1:7340" }
a2a:
  trusted_issuers: [{ issuer: "http://127.0.0.1:7340", scopes: [run] }]
