APP = """from flask import Flask
app = Flask(__name__)

@app.get("/carts/<id>")
def cart(id): ...
"""
DESCRIPTION = """openapi: 3.0.0
paths:
  /carts/{cartId}:
    get:
      summary: One cart
"""


def _routes(repo):
    nodes = repo.graph()["nodes"]
    return [(node["id"], node["path"], node["doc"]) for node in nodes if node["kind"] == "route"]


def test_a_described_route_is_the_codes_own_and_follows_its_summary(repo):
    manifest = '[project]\nname = "shop"\n'
    repo.write({"shop/app.py": APP, "shop/pyproject.toml": manifest, "api.yaml": DESCRIPTION})
    place = "entity:route:GET /carts/{id}@shop", "shop/app.py"
    assert _routes(repo) == [(*place, "One cart")]
    repo.write({"api.yaml": DESCRIPTION.replace("One", "A single")})
    assert _routes(repo) == [(*place, "A single cart")]
