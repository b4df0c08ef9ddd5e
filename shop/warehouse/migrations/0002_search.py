from django.db import migrations

# The index is on an expression and not on a column, so it covers old rows, and those that old nodes write.
# To change a function, add one with another name and index that.
FUNCTIONS = r"""
CREATE OR REPLACE FUNCTION name_spellings(text) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN ARRAY[
    $1,
    -- O'Neill as ONeill, and Anne-Marie as AnneMarie.
    regexp_replace($1, '[''`.\u00b4\u02b9-\u02bf\u2010-\u2019\u2032\uff07-]', '', 'g'),
    -- Müller as Mueller, and Århus as Aarhus.
    regexp_replace(regexp_replace(regexp_replace(normalize($1, NFD),
        '([aouAOU])\u0308', '\1e', 'g'), '[aA]\u030a', 'aa', 'g'), '[\u00f8\u00d8]', 'oe', 'g')
];

CREATE OR REPLACE FUNCTION plain_letters(text) RETURNS text LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN replace(replace(replace(replace(
    translate(
        lower(regexp_replace(normalize($1, NFKD), '[\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u200b-\u200f\ufeff]', '', 'g')),
        'đĐðÐłŁøØħĦıəƏςÆŒÞẞ', 'ddddlloohhieeσæœþß'
    ), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe'), 'þ', 'th');

-- With no punctuation, so that a word cannot be a query's syntax, and cut to a length that the index takes.
CREATE OR REPLACE FUNCTION name_words(text) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN array_remove(string_to_array(regexp_replace(
    regexp_replace(plain_letters($1), '[\u0001-/:-@\u005b-`{-\u00bf\u02b9-\u02bf\u2000-\u206f\u3000-\u3003\u30fb]+', ' ', 'g'),
    '([^ ]{40})[^ ]+', '\1', 'g'), ' '), '');

CREATE OR REPLACE FUNCTION name_vector(text) RETURNS tsvector LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN array_to_tsvector(name_words(array_to_string(name_spellings($1), ' ')));

-- Every word of one spelling must be the start of a word in the name.
CREATE OR REPLACE FUNCTION name_query(text) RETURNS tsquery LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN (
    SELECT string_agg(DISTINCT '''' || array_to_string(name_words(spelling), ''':* & ''') || ''':*', ' | ')::tsquery
    FROM unnest(name_spellings($1)) AS spelling WHERE name_words(spelling) <> '{}'
);
"""  # noqa: RUF001


def index(name: str, definition: str) -> migrations.RunSQL:
    """One that gave up half-way is dropped first, so that the migration can be run again."""
    drop = f"DROP INDEX CONCURRENTLY IF EXISTS {name}"
    return migrations.RunSQL([drop, f"CREATE INDEX CONCURRENTLY {name} ON {definition}"], [drop])


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("warehouse", "0001_initial")]
    operations = [
        migrations.RunSQL(
            [FUNCTIONS], "DROP FUNCTION name_query, name_vector, name_words, plain_letters, name_spellings"
        ),
        # Checkout writes to neither: an address comes with the payment, and a tracking number with the parcel.
        index("addresses_by_plain_name", "orders_address USING gin (name_vector(name)) WITH (fastupdate = off)"),
        index("orders_by_tracking_number", "orders_order (upper(tracking_number)) WHERE tracking_number <> ''"),
    ]
