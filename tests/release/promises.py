"""The facts that releases have promised, kept in promised/."""

from pathlib import Path

FOLDER = Path(__file__).with_name("promised")
NEEDS_ONLY = " needs only:"


def needs_only(subject, names):
    """The one kind of fact that an addition can break: a caller has to give nothing but these."""
    return " ".join([subject + NEEDS_ONLY, *sorted(names)])


def read(file):
    return set(file.read_text().splitlines())


def broken(promised, offered):
    needs = {subject: names for subject, names in map(_needs, offered) if subject}

    def asks_for_less(fact):
        subject, names = _needs(fact)
        return subject in needs and needs[subject] <= names

    return sorted(fact for fact in promised - offered if not asks_for_less(fact))


def add(file, offered):
    file.parent.mkdir(exist_ok=True)
    promised = read(file) if file.exists() else set()
    file.write_text("".join(f"{fact}\n" for fact in sorted(promised | offered)))


def _needs(fact):
    subject, found, names = fact.partition(NEEDS_ONLY)
    return subject if found else None, set(names.split())
