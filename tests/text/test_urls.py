import pytest

from theus.text.urls import RouteTable, is_inside, split_origin

ROUTES = [
    *("GET /", "GET /carts", "POST /carts", "GET /carts/new", "GET /carts/{id}"),
    *("DELETE /carts/{id}", "GET /carts/{id}.json", "GET /carts/{rest*}", "ANY /ping"),
    *("POST /ping", "GET /{?}/orders/{id}", "GET /users/{?}", "GET /a", "GET /a/"),
    *("GET /files/{path*}/raw", "GET /v{major}.{minor}/status"),
    *("GET /{any*}/top", "GET /top", "GET /{?}/top"),
]


@pytest.fixture(scope="module")
def table():
    table = RouteTable()
    for route in ROUTES:
        table.add(*route.split(), route)
    return table


@pytest.mark.parametrize(
    ("request_line", "expected"),
    [
        ("GET /", ["GET /"]),
        ("GET http://localhost:80", ["GET /"]),
        ("get /carts/?page=/2#top", ["GET /carts"]),
        ("GET /carts\0", ["GET /carts"]),
        ("ANY /carts", ["GET /carts", "POST /carts"]),
        ("HEAD /carts/new", ["GET /carts/new"]),
        ("DELETE /carts/new", ["DELETE /carts/{id}"]),
        ("GET /carts/\0", ["GET /carts/{id}"]),
        ("GET /carts/\0.json", ["GET /carts/{id}.json"]),
        ("GET /carts/1/2", ["GET /carts/{rest*}"]),
        ("PUT /carts/1", []),
        ("PUT /ping", ["ANY /ping"]),
        ("POST /ping", ["POST /ping"]),
        ("GET /api/v1/orders/7", ["GET /{?}/orders/{id}"]),
        ("GET /orders/7", ["GET /{?}/orders/{id}"]),
        ("GET /users/7", []),
        ("GET /a/", ["GET /a/"]),
        ("GET /files/a/raw/b/raw", ["GET /files/{path*}/raw"]),
        ("GET /v1.2/status", ["GET /v{major}.{minor}/status"]),
        ("GET /v1/status", []),
        ("GET /top", ["GET /top"]),
    ],
)
def test_the_most_specific_routes_match(table, request_line, expected):
    assert table.match(*request_line.split(" ")) == expected


def test_an_ending_starts_at_a_literal(table):
    assert table.match_ending("GET", "/new") == ["GET /carts/new"]
    assert table.match_ending("GET", "/42") == []


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://localhost:\0/x", True),
        ("http://user:word@web/x", True),
        ("http://[::1]:80/x", True),
        ("https://example.com/x", False),
        ("//\0.example.com/x", False),
        ("http://localhost.example.com/x", False),
    ],
)
def test_hosts_are_inside_or_outside(url, expected):
    host, path = split_origin(url)
    assert (is_inside(host), path) == (expected, "/x")
