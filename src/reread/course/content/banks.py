"""Put a bank's questions into a draft, so that known questions keep their keys."""

from collections.abc import Sequence
from dataclasses import replace

from reread.content import Bank, Exercise, Place
from reread.course.content.editions import Pairing, pair_questions
from reread.course.outcome import Outcome, some
from reread.errors import InputError
from reread.formats.io.ids import Ids
from reread.store import Snapshot
from reread.store.codec import from_json, storable, to_json
from reread.store.draft import Draft
from reread.store.parts import Origin, Part


def questions_of(snapshot: Snapshot, *banks: int, removed: bool = False) -> dict[int, Exercise]:
    """Some banks' questions by key, under their sources' own ids."""
    return {
        part.key: from_json(Exercise, part.payload)
        for part in snapshot.parts.values()
        if part.kind == "exercise" and part.owner in banks and (removed or not part.removed)
    }


def bank_named(snapshot: Snapshot, name: str) -> Part:
    banks = snapshot.live("bank")
    if name not in banks:
        raise InputError(f"The course has no bank {name!r}. Choose one of {some(list(banks))}.")
    return banks[name]


def put_bank(
    draft: Draft, bank: Bank, origin: Origin, outcome: Outcome, *, by_id: bool = False
) -> tuple[int, list[int]]:
    """Add or update questions, and remove none. Gives the bank's key and its questions'.

    With `by_id`, the caller's ids and the bank's name are trusted, whatever the wording.
    """
    now = draft.snapshot()
    _check(bank)
    if origin.source == "results":  # none of these is in the course: the caller has looked
        home, pairs = now.live("bank").get(bank.name), dict[int, int]()
        home = home if home and now.origins[home.key].source == "results" else None
    else:
        home, pairs = _by_id(now, bank) if by_id else _recognise(now, bank)
    if home is None:
        name = Ids(now.live("bank")).claim(storable(bank.name))
        home = Part(draft.new_key(), "bank", 0, name, 0, (), to_json(origin))
    elif origin.file and now.origins[home.key].source == "bank":
        home = home._replace(payload=to_json(origin))
    draft.put(home)
    if origin.source == "bank" and not by_id:
        pairs = _adopted(now, bank, pairs) | pairs
    keys = place_questions(draft, home, bank.exercises, pairs, outcome)
    draft.attach(home.key, bank.images, "images/")
    present = set(keys)
    absent = [
        p.id for p in now.live("exercise").values() if p.owner == home.key and p.key not in present
    ]
    if absent and origin.source == "bank" and not by_id:
        outcome.notes.append(
            f"The bank {home.id!r} keeps questions that this file lacks: {some(absent)}. "
            "`reread remove COURSE questions ID...` takes them out."
        )
    return home.key, keys


def place_questions(
    draft: Draft, home: Part, exercises: Sequence[Exercise], pairs: dict[int, int], outcome: Outcome
) -> list[int]:
    now = draft.snapshot()
    renamed = {key for i, key in pairs.items() if now.parts[key].aliases[0] != exercises[i].id}
    others = [p for p in now.live("exercise").values() if p.key not in renamed]
    ids = Ids(part.id for part in others)
    last = max((part.position for part in now.parts.values() if part.owner == home.key), default=0)
    keys = []
    for index, exercise in enumerate(exercises):
        old = now.parts[pairs[index]] if index in pairs else None
        if old and not old.removed and old.key not in renamed:
            name = old.id
        else:
            own = storable(exercise.id)
            name = ids.claim(f"{home.id}:{own}" if own in ids else own)
        if old and old.owner == home.key:
            position = old.position
        else:
            position = last = last + 1
        aliases = tuple(
            dict.fromkeys([exercise.id, *exercise.aliases, *(old.aliases if old else ())])
        )
        same = old and _unplaced(from_json(Exercise, old.payload)) == _unplaced(exercise)
        payload = old.payload if old and same else to_json(exercise)
        key = old.key if old else draft.new_key()
        draft.put(Part(key, "exercise", home.key, name, position, aliases, payload))
        state = "new" if not old or old.removed else "known" if same else "changed"
        outcome.counts[f"{state} questions"] += 1
        keys.append(key)
    return keys


def _unplaced(exercise: Exercise) -> Exercise:
    """A question that has only moved in its file, or whose file was renamed, hasn't changed."""
    return replace(exercise, place=Place(), parts=tuple(map(_unplaced, exercise.parts)))


def _check(bank: Bank) -> None:
    ids = Ids()
    for exercise in bank:
        if ids.claim(exercise.id) != exercise.id:
            raise InputError(
                f"{bank.name} has two questions {exercise.id!r}. Give each its own id."
            )


def _by_id(now: Snapshot, bank: Bank) -> tuple[Part | None, dict[int, int]]:
    home = now.live("bank").get(bank.name)
    old = questions_of(now, home.key, removed=True) if home else {}
    return home, Pairing(old, bank.exercises).by(lambda e: e.id).pairs


def _recognise(now: Snapshot, bank: Bank) -> tuple[Part | None, dict[int, int]]:
    """The bank that this file is a version of. Many files are called questions.csv."""
    best: tuple[float, Part | None, dict[int, int]] = 0, None, {}
    for home in now.live("bank").values():
        if now.origins[home.key].source != "bank":
            continue
        old = questions_of(now, home.key, removed=True)
        pairing = pair_questions(old, bank.exercises)
        alike = len(pairing.pairs)
        clashes = len(pairing.by(lambda e: e.id).pairs) - alike
        if home.id == bank.name:
            fits = clashes <= max(1, 2 * alike)
        else:
            fits = 2 * alike > max(len(old), len(bank)) or (alike == len(bank) and not clashes)
            fits = fits and clashes <= alike / 4
        if fits and (score := alike + 0.5 * (home.id == bank.name)) > best[0]:
            best = score, home, pairing.pairs
    return best[1:]


def _adopted(now: Snapshot, bank: Bank, paired: dict[int, int]) -> dict[int, int]:
    """Questions first met in a results file move to their real bank, with their answers."""
    met = [key for key, origin in now.origins.items() if origin.source == "results"]
    rest = [index for index in range(len(bank)) if index not in paired]
    pairs = pair_questions(questions_of(now, *met), [bank[index] for index in rest]).pairs
    return {rest[index]: key for index, key in pairs.items()}
