"""A table's columns after its migrations, and the answers about one."""

import pytest

from theus import Project

ALEMBIC = "from alembic import op\nrevision = {!r}\ndown_revision = {!r}\ndef upgrade():\n    {}\n"
RAILS = "class M < ActiveRecord::Migration[7.0]\n  def change\n    {}\n  end\nend\n"
HISTORIES = {
    "by number, not by text": {
        "db/V1__a.sql": "CREATE TABLE old (id int, a int, gone int, PRIMARY KEY (id));",
        "db/V2__b.sql": "ALTER TABLE old RENAME TO carts; CREATE TABLE tmp (x int);",
        "db/V9__c.sql": "ALTER TABLE carts RENAME COLUMN a TO b, DROP COLUMN gone;",
        "db/V10__d.sql": "ALTER TABLE carts CHANGE b total int; DROP TABLE IF EXISTS tmp;",
    },
    "without their undoing": {
        "migrations/1_a.up.sql": "CREATE TABLE carts (id int);",
        "migrations/1_a.down.sql": "DROP TABLE carts;",
        "migrations/2_b.sql": "-- +goose Up\nALTER TABLE carts ADD total int;\n"
        "-- +goose Down\nALTER TABLE carts DROP total;",
    },
    "by their chain": {
        "versions/c.py": ALEMBIC.format("c", None, "op.create_table('carts', Column('id'))"),
        "versions/b.py": ALEMBIC.format("b", "c", "op.add_column('carts', Column('sum'))"),
        "versions/a.py": ALEMBIC.format(
            "a", "b", "op.alter_column('carts', 'sum', new_column_name='total')"
        )
        + "def downgrade():\n    op.drop_table('carts')\n",
    },
    "from a dump on": {
        "db/schema.rb": "ActiveRecord::Schema.define(version: 2024_02_01_000000) do\n"
        '  create_table "carts" do |t|\n    t.integer "sum"\n  end\nend\n',
        "db/migrate/20240101000000_a.rb": RAILS.format("add_column :carts, :lost, :text"),
        "db/migrate/20240301000000_b.rb": RAILS.format("rename_column :carts, :sum, :total"),
    },
}
SHOP = {
    "shop/models.py": """\
from django.db import models
class Cart(models.Model):
    total = models.IntegerField(db_column="total_cents")
    note = models.TextField()
class Line(models.Model):
    total = models.IntegerField()
""",
    "shop/views.py": """\
from shop.models import Cart, Line
def dear():
    return Cart.objects.filter(total__gt=5)
def open_cart():
    Cart.objects.create(total=0)
def noted():
    return Cart.objects.values("note")
def lines():
    return Line.objects.filter(total=1)
def report(db):
    db.execute("SELECT c.total_cents FROM shop_cart c WHERE id = 1")
def reset(db):
    db.execute("UPDATE shop_cart SET total_cents = 0")
""",
}


def labels(section):
    return {each["label"] for each in section}


@pytest.mark.parametrize("history", HISTORIES)
def test_migrations_are_replayed(repo, history):
    nodes = repo.write(HISTORIES[history]).graph()["nodes"]
    assert {node["id"] for node in nodes if node["kind"] in ("table", "column")} == {
        "entity:table:carts",
        "entity:column:carts.id",
        "entity:column:carts.total",
    }


def test_a_table_shows_its_columns_writers_and_readers(repo):
    card = repo.write(SHOP).json("show", "table:shop_cart")
    assert labels(card["columns"]) == {"shop_cart.id", "shop_cart.total_cents", "shop_cart.note"}
    assert labels(card["writers"]) == {"open_cart", "reset"}
    assert labels(card["readers"]) == {"dear", "noted", "report"}
    assert labels(card["users"]) >= labels(card["writers"]) | labels(card["readers"])


def test_a_column_is_followed_through_its_field_and_through_sql(repo):
    card = repo.write(SHOP).json("show", "shop_cart.total_cents")
    assert labels(card["writers"]) == {"open_cart", "reset"}
    assert labels(card["readers"]) == {"dear", "report"}
    reached = labels(repo.json("impact", "shop_cart.total_cents")["results"])
    assert reached == {"total", "dear", "open_cart", "report", "reset"}
    found = Project(repo.root).usages("shop_cart.total_cents").lines
    sure = {each.line for each in found if each.certainty == "reference" and "views" in each.path}
    assert sure == {3, 5, 11, 13}


def test_a_migration_that_drops_a_column_reaches_its_users(repo):
    query = "def report(db):\n    db.execute('SELECT total FROM carts WHERE id = 1')\n"
    repo.write({"migrations/1.sql": "CREATE TABLE carts (id int, total int);", "a.py": query})
    repo.commit().write({"migrations/2.sql": "ALTER TABLE carts DROP COLUMN total;"})
    assert "report" in labels(repo.json("impact", "--diff", "HEAD")["results"])


def test_a_request_whose_url_is_unknown_is_counted_and_listed(repo):
    route = "from flask import Flask\napp = Flask('a')\n@app.get('/a')\ndef a(): ...\n"
    repo.write({"app.py": route, "web.js": "\nfunction go(item) { fetch(item.link) }\n"})
    assert "The URL of 1 request could not be" in repo.run("callers", "/a").stderr
    assert "could not be worked out at line 2" in repo.run("status", "--skipped").stdout
