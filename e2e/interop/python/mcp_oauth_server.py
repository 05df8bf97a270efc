"""A FastMCP server behind OAuth, on loopback. Arguments: PORT [ISSUER].

With an issuer it takes that provider's JWTs. Without one it is its own provider, which consents at once.
"""

import sys

from fastmcp import FastMCP
from fastmcp.server.auth import RemoteAuthProvider
from fastmcp.server.auth.auth import ClientRegistrationOptions, RevocationOptions
from fastmcp.server.auth.providers.in_memory import InMemoryOAuthProvider
from fastmcp.server.auth.providers.jwt import JWTVerifier
from fastmcp.server.dependencies import get_access_token
from starlette.responses import JSONResponse

port = int(sys.argv[1])
url = f"http://127.0.0.1:{port}"
if len(sys.argv) > 2:
    issuer = sys.argv[2]
    verifier = JWTVerifier(jwks_uri=f"{issuer}/jwks", issuer=issuer, audience=f"{url}/mcp", required_scopes=["read"])
    auth = RemoteAuthProvider(verifier, authorization_servers=[issuer], base_url=url)
else:
    auth = InMemoryOAuthProvider(
        base_url=url,
        client_registration_options=ClientRegistrationOptions(enabled=True, valid_scopes=["read"]),
        revocation_options=RevocationOptions(enabled=True),
        required_scopes=["read"],
    )
server = FastMCP("fastmcp", auth=auth)


@server.tool
def whoami() -> dict:
    token = get_access_token()
    return {"account": (token.claims or {}).get("sub"), "scopes": token.scopes}


@server.custom_route("/tokens", methods=["GET"])
async def tokens(_):
    return JSONResponse({"access": list(auth.access_tokens), "refresh": list(auth.refresh_tokens)})


@server.custom_route("/tokens/{kind}", methods=["DELETE"])
async def forget(request):
    getattr(auth, f"{request.path_params['kind']}_tokens").clear()
    return JSONResponse({})


server.run("http", host="127.0.0.1", port=port, show_banner=False)
