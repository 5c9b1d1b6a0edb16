import os
import sys
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client, types

SHOP = {
    "shop/tax.py": 'def vat_rate():\n    """The tax on a sale."""\n    return 20\n',
    "shop/cart.py": (
        "from shop.tax import vat_rate\n\n\n"
        "class Cart:\n    def total(self):\n        return vat_rate()\n\n"
        "    def save(self):\n        pass\n"
    ),
    "shop/order.py": "class Order:\n    def save(self):\n        pass\n",
    "tests/test_cart.py": "from shop.cart import Cart\n\n\ndef test_total():\n    Cart().total()\n",
}


class Connection:
    """The SDK's client, for tests that are not async."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def start(self, tool, **arguments):
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def ask(self, tool, **arguments):
        result = self.start(tool, **arguments).result(60)
        assert not result.is_error, result.content
        return result.content[0].text

    def refusal(self, tool, **arguments):
        result = self.start(tool, **arguments).result(60)
        assert result.is_error, result.content
        return result.content[0].text


@pytest.fixture
def shop(repo):
    return repo.write(SHOP).commit()


@pytest.fixture
def connect():
    @contextmanager
    def connected(folder, *options, mode="auto", roots=None):
        async def list_roots(_):
            return types.ListRootsResult(roots=[types.Root(uri=root.as_uri()) for root in roots])

        server = StdioServerParameters(
            command=sys.executable,
            args=["-P", "-m", "theus", "mcp", *options],
            env=dict(os.environ),
            cwd=folder,
        )
        client = Client(
            stdio_client(server, errlog=sys.stderr),
            mode=mode,
            list_roots_callback=None if roots is None else list_roots,
        )
        with (
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(client),
        ):
            yield Connection(portal, client)

    return connected
