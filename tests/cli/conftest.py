import pytest

from theus.cli import main

SHOP = {
    "shop/tax.py": 'def vat_rate():\n    """The tax on a café order."""\n    return 0.2\n',
    "shop/cart.py": "from shop.tax import vat_rate\n\ndef total(n):\n    return vat_rate() * n\n",
}


@pytest.fixture
def shop(repo):
    return repo.write(SHOP)


@pytest.fixture
def theus(shop, monkeypatch, capsys):
    """The command in this process, which is quicker: (exit code, output, errors)."""
    monkeypatch.chdir(shop.root)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    return lambda *arguments: (main(arguments), *capsys.readouterr())
