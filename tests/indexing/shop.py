"""A small repository for the tests of indexing."""

from pathlib import Path

SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": 'def rate():\n    """The share that is levied."""\n    return 20\n',
    "shop/cart.py": (
        "import os\nfrom shop.tax import rate\n\n\nclass Cart:\n"
        "    def total(self):\n        return rate() + int(os.environ['FEE'])\n"
    ),
    "web/price.ts": "export function price(): number { return 1 }\n",
    "web/page.ts": "import { price } from './price'\nexport const show = () => price()\n",
    "package.json": '{"name": "shop", "dependencies": {"express": "4"}}\n',
    "README.md": "# Shop\n\nSells things.\n\n## Checkout\n\nPay here.\n",
}


def json_files(report):
    return [Path(report.store, name).read_bytes() for name in ("graph.json", "embeddings.json")]


def labels(project, text):
    return [hit.node.label for hit in project.query(text).results]
