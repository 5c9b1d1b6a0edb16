"""SQLAlchemy, with Flask-SQLAlchemy, SQLModel and Alembic."""

from theus.frameworks.spec import Framework

_WORDS = ("sqlalchemy", "sqlmodel", "alembic", "__tablename__", "db.Model", "db.Column(", "Mapped[")

FRAMEWORKS = (Framework(__name__, ("python",), _WORDS, query=None),)
