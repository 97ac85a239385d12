"""Random edits, updates and reverts, against a model that keeps whole copies of everything."""

import copy
import csv
import json
import random

import pytest

import lexicon

WORDS = "cat dog river bank money stone tree bird".split()
STEPS = 70


class RefusedError(Exception):
    pass


def three_way(base, ours, theirs):
    """Of dictionaries, each a mapping from ids to senses, which are mappings from fields to values."""
    result = {}
    for id in base | ours | theirs:
        b, o, t = base.get(id), ours.get(id), theirs.get(id)
        if t in (b, o) or o == b:
            sense = o if t in (b, o) else t
        elif o is None or t is None:
            raise RefusedError
        else:
            sense = {}
            for field in o | t:
                was, here, there = ((each or {}).get(field) for each in (b, o, t))
                if len({repr(was), repr(here), repr(there)}) == 3:
                    raise RefusedError
                if (value := there if here == was else here) is not None:
                    sense[field] = value
        if sense:
            result[id] = sense
    return result


class Machine:
    def __init__(self, db, folder, seed):
        self.db, self.folder, self.chance, self.counter = db, folder, random.Random(seed), 0
        self.source = dict(self.new_sense() for _ in range(9))
        self.d = db.import_file(self.saved(self.source), name="d", lang="en")
        # By change: the senses, and the last import, which is its change and its senses.
        self.states = [{}, copy.deepcopy(self.source)]
        self.imports = [(0, {}), (1, copy.deepcopy(self.source))]
        self.exports, self.first, self.outcomes = [], 0, set()

    @property
    def now(self):
        return self.states[-1]

    def text(self):
        self.counter += 1
        return f"{self.chance.choice(WORDS)} number {self.counter}"

    def new_sense(self):
        sense = {"word": self.chance.choice(WORDS), "gloss": self.text()}
        return f"s{self.counter}", sense | {"v": [self.counter + 0.5, 1.0]}

    def reworked(self, sense):
        field = self.chance.choice(["word", "gloss", "pos", "example", "Owner"])
        if field in ("pos", "example", "Owner") and field in sense and self.chance.random() < 0.4:
            return {name: value for name, value in sense.items() if name != field}
        return sense | {field: self.text()}

    def revised(self, senses):
        senses = dict(senses)
        for _ in range(self.chance.randint(0, 3)):
            roll = self.chance.random()
            if roll < 0.3 or len(senses) < 3:
                senses.update([self.new_sense()])
            elif roll < 0.5:
                del senses[self.chance.choice(list(senses))]
            else:
                id = self.chance.choice(list(senses))
                senses[id] = self.reworked(senses[id])
        rows = list(senses.items())
        return dict(self.chance.sample(rows, len(rows)) if self.chance.random() < 0.3 else rows)

    def saved(self, senses):
        path = self.folder / f"{self.text()}.jsonl"
        path.write_text("".join(json.dumps({"id": id} | sense) + "\n" for id, sense in senses.items()))
        return path

    def exported(self):
        self.d.export(path := self.folder / "now.jsonl")
        records = [json.loads(line) for line in path.read_text().splitlines()]
        return {
            r["id"]: {name: v for name, v in r.items() if name not in ("id", "_metadata")} for r in records
        }

    def attempt(self, name, call, expect, last_import=None):
        """`expect` gives the senses that `call` must leave, or refuses."""
        try:
            expected = expect()
        except RefusedError:
            with pytest.raises(lexicon.InputError):
                call()
            self.outcomes.add(f"{name} refused")
            return False
        call()
        if (newest := self.d.log(n=1)[0]).change == len(self.states):
            old = self.now
            changed = sum(id in old and old[id] != sense for id, sense in expected.items())
            counts = len(expected.keys() - old), changed, len(old.keys() - expected)
            assert (newest.added, newest.changed, newest.removed) == counts
            touched = {id for id in old | expected if old.get(id) != expected.get(id)}
            assert {each.id for each in self.d.diff(newest)} == touched
            self.states.append(copy.deepcopy(expected))
            self.imports.append(copy.deepcopy(last_import) or self.imports[-1])
        assert expected == self.now
        self.outcomes.add(name)
        return True

    def edit(self):
        senses, calls = dict(self.now), []
        for _ in range(self.chance.choice([1, 1, 3])):
            roll, id = self.chance.random(), self.chance.choice(list(senses) or [None])
            if roll < 0.25 or id is None:
                id, new = self.new_sense()
                senses[id] = new
                calls.append(("add", (new["word"], new["gloss"]), {"id": id, "vectors": {"v": new["v"]}}))
            elif roll < 0.45:
                del senses[id]
                calls.append(("remove", (id,), {}))
            else:
                old, new = senses[id], self.reworked(senses[id])
                options = {name: new.get(name, "") for name in ("word", "gloss", "pos")}
                options |= {"remove_example": old.get("example", ()), "add_example": new.get("example", ())}
                options |= {"unset": ["Owner"] * ("Owner" in old)}
                options |= {"set": {"Owner": new["Owner"]} if "Owner" in new else {}}
                senses[id] = new
                calls.append(("edit", (id,), options))

        def call():
            with self.d.change():
                for method, arguments, options in calls:
                    getattr(self.d, method)(*arguments, **options)

        self.attempt("edit", call, lambda: senses)

    def merged(self, base, theirs):
        removed = [id for id in base if id not in theirs and id in self.now]
        if len(removed) > max(5, min(len(base), len(self.now)) / 2):
            raise RefusedError
        return three_way(base, self.now, theirs)

    def update(self):
        source, force = self.revised(self.source), self.chance.random() < 0.15
        if self.attempt(
            "update",
            lambda: self.db.import_file(self.saved(source), name="d", replace=True, force=force),
            lambda: source if force else self.merged(self.imports[-1][1], source),
            (len(self.states), source),
        ):
            self.source = source
            assert [id for id in self.exported() if id in source] == [id for id in source if id in self.now]

    def append(self):
        new = dict([self.new_sense()])
        self.attempt(
            "append",
            lambda: self.db.import_file(self.saved(new), name="d", append=True),
            lambda: self.now | new,
        )

    def export(self):
        if self.now:
            self.d.export(path := self.folder / f"{self.text()}.csv")
            self.exports.append((len(self.states) - 1, path))

    def merge_export(self):
        if not self.exports:
            return
        change, path = self.chance.choice(self.exports[-3:])
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = {row["id"]: row for row in csv.DictReader(file)}
        base = self.states[change]
        edited = {id: rows.get(id, {}) for id in self.revised(base)}
        theirs = {id: base.get(id) or {"word": "new", "gloss": self.text()} for id in edited}
        id = self.chance.choice(list(theirs))
        theirs[id] = self.reworked(theirs[id])
        columns = ["id", "word", "pos", "gloss", "example", "Owner", "_details", "_export"]
        with (copied := self.folder / f"{self.text()}.csv").open("w", newline="") as file:
            (table := csv.writer(file)).writerow(columns)
            for id, row in edited.items():
                cells = {"id": id} | theirs[id] | {name: row.get(name) for name in columns[-2:]}
                table.writerow(map(cells.get, columns))

        def expect():
            if change < self.first:
                raise RefusedError
            return self.merged(base, theirs)

        self.attempt("export", lambda: self.db.import_file(copied, name="d", replace=True), expect)

    def revert(self):
        last = len(self.states) - 1
        change = max(1, last - int(self.chance.expovariate(0.4)))
        before, after = self.states[change - 1 : change + 1]
        undoes_import = self.imports[change - 1][0] != self.imports[change][0] == self.imports[-1][0]

        def expect():
            if change <= self.first:
                raise RefusedError
            return three_way(after, self.now, before)

        def call():
            try:
                self.d.revert(change)
            except lexicon.InputError as error:
                if "nothing to revert" not in str(error):
                    raise

        self.attempt("revert", call, expect, self.imports[change - 1] if undoes_import else None)

    def trim(self):
        if (before := len(self.states) - 3) > max(self.first + 1, 2):
            self.d.trim(before)
            self.first = before - 1
            assert self.d.log()[-1].added == len(self.states[self.first])

    def run(self):
        moves = [self.edit, self.update, self.revert, self.export, self.merge_export, self.append, self.trim]
        for _ in range(STEPS):
            self.chance.choices(moves, [8, 5, 6, 3, 5, 1, 0.5])[0]()
            assert self.exported() == self.now
            assert self.d.info.senses == len(self.now)
            if self.now:
                id = self.chance.choice(list(self.now))
                assert id in [sense.id for sense in self.d.lookup(self.now[id]["word"])]
                versions = [state.get(id) for state in self.states]
                start = max(self.first, 1)
                changes = [n for n in range(start + 1, len(versions)) if versions[n] != versions[n - 1]]
                assert [each.change for each in self.d.log(id)][::-1] == [start] * bool(
                    versions[start]
                ) + changes
            assert self.db.sql("select count(*) - count(distinct position) from sense") == [(0,)]


@pytest.mark.filterwarnings("ignore:.*another copy of the export")
def test_edits_updates_and_reverts_agree_with_a_plain_model(db, tmp_path, request):
    outcomes, start = set(), 1000 * request.config.getoption("fault_seed")
    for seed in range(start, start + 3 * request.config.getoption("rounds")):
        print("seed", seed)
        (machine := Machine(db, tmp_path, seed)).run()
        outcomes |= machine.outcomes
        db.drop("d")
    assert outcomes >= {name + end for name in ("update", "export", "revert") for end in ("", " refused")}
