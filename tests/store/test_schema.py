import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from sqlalchemy import CheckConstraint, create_engine, inspect, text

from ruleveil_store.errors import SetupError
from ruleveil_store.models import Base
from ruleveil_store.schema import prepare_schema
from tests.support import ROOT


def test_the_migrations_give_the_schema_of_the_models(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
        for table in Base.metadata.tables.values():
            checks = {check.name for check in table.constraints if isinstance(check, CheckConstraint)}
            assert {
                check["name"] for check in inspect(connection).get_check_constraints(table.name)
            } == checks


def test_a_database_from_a_newer_release_is_refused(store):
    with store.writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SetupError, match="newer release"):
        prepare_schema(store.engine, upgrade=True)


def test_a_key_that_an_earlier_sign_in_made_is_known_as_such(tmp_path):
    config = Config()
    config.set_main_option("script_location", str(ROOT / "store/ruleveil_store/migrations"))
    engine = create_engine(f"sqlite:///{tmp_path / 'old.db'}")
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0001")
        for key, actor in (("key_a", "operator"), ("key_b", "signin_1")):
            row = {"key": key, "actor": actor}
            columns = "id, owner_id, created_at, name, sha256, scopes"
            connection.execute(
                text(f"INSERT INTO api_keys ({columns}) VALUES (:key, 'o', 0, '', :key, '[]')"), row
            )
            columns, values = "id, owner_id, created_at, action, target, actor", "'key.created', :key, :actor"
            connection.execute(text(f"INSERT INTO events ({columns}) VALUES (:key, 'o', 0, {values})"), row)
        command.upgrade(config, "head")
        assert connection.scalars(text("SELECT id FROM api_keys WHERE from_sign_in")).all() == ["key_b"]


def test_waiting_webhook_messages_and_the_names_of_released_uploads_are_carried_over(tmp_path):
    config = Config()
    config.set_main_option("script_location", str(ROOT / "store/ruleveil_store/migrations"))
    with create_engine(f"sqlite:///{tmp_path / 'old.db'}").begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0010")
        for statement in (
            "deliveries VALUES ('msg', 'hook', '{}', 2, 5)",
            "datasets (id, owner_id, created_at, kind, name, bundle, upload, size) "
            "VALUES ('kept', 'o', 0, 'dataset', 'a.csv', 1, '{}', 0)",
            "releases (id, owner_id, created_at, recipient_id, dataset_id, lineage, builds_on, size) "
            "VALUES ('1', 'o', 0, 'r', 'kept', '', '[]', 0), ('2', 'o', 0, 'r', 'gone', '', '[]', 0)",
        ):
            connection.execute(text(f"INSERT INTO {statement}"))
        command.upgrade(config, "head")
        assert connection.execute(text("SELECT * FROM webhook_messages")).all() == [
            ("msg", "hook", "{}", 2, 5)
        ]
        assert connection.scalars(text("SELECT dataset_name FROM releases ORDER BY id")).all() == [
            "a.csv",
            None,
        ]
