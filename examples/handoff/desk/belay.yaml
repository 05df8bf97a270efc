# The front desk, on port 7340. See docs/calling-agents.md.
workflows: [./workflows]
a2a_agents:
  billing: { url: "http://127.0.0.1:7440" }
a2a:
  trusted_issuers: [{ issuer: "http://127.0.0.1:7440", scopes: [run] }]
