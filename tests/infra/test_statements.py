import pytest
from django.db import DataError, connection, models
from django.test.utils import isolate_apps

from shop.infra.statements import Statement, insert, send, update


@pytest.fixture
def note(transactional_db):
    with isolate_apps():

        class Note(models.Model):  # noqa: DJ008
            text = models.TextField()
            data = models.JSONField(default=dict)
            stars = models.IntegerField(db_default=3)
            made_at = models.DateTimeField(auto_now_add=True)

            class Meta:
                app_label = "infra"

        with connection.schema_editor() as editor:
            editor.create_model(Note)
        yield Note
        with connection.schema_editor() as editor:
            editor.delete_model(Note)


def test_insert_fills_fields_as_the_orm_would(note):
    rows = send(insert([note(text="100% 'a'", data={"a": [1]}), note(text="b", stars=5)]), Statement("SELECT 7"))
    assert rows == [(7,)]
    stored = note.objects.filter(made_at__isnull=False).order_by("id").values_list("text", "data", "stars")
    assert list(stored) == [("100% 'a'", {"a": [1]}, 3), ("b", {}, 5)]


def test_update_changes_only_the_named_fields_of_the_one_row(note):
    first, second, other = (note.objects.create(text=text) for text in "abc")
    first.text, first.data, first.stars = "100%", {"a": 1}, 9
    send(update(first, ["text", "data"]))
    assert list(note.objects.order_by("id").values_list("id", "text", "data", "stars")) == [
        (first.id, "100%", {"a": 1}, 3),
        (second.id, "b", {}, 3),
        (other.id, "c", {}, 3),
    ]


@pytest.mark.parametrize(
    "value", ["", "plain-1 (a, b).", "--", "a\n", "o'k", "a\\b", "%s", "é", 0, -1, 2**40, True, None]
)
def test_a_value_reaches_postgresql_as_it_was(transactional_db, value):
    assert send(Statement("SELECT %s", [value])) == [(value,)]


def test_a_failing_statement_undoes_those_before_it(note):
    with pytest.raises(DataError):
        send(insert([note(text="a")]), Statement("SELECT 1 / 0"))
    assert not note.objects.exists()
