"""The work folder: for each kernel its IR, mutants and false verdicts, made when first needed and then reused."""

import hashlib
import itertools
import json
import shutil

import intended
import mutants
import verdicts


class Corpus:
    """The cases of one kernel. They are made anew if its source or its launch has changed."""

    def __init__(self, tools, work, name):
        self.tools, self.name, self.folder = tools, name, work / name
        recipe = intended.source(name).read_text() + json.dumps(intended.LAUNCHES[name])
        digest, stamp = hashlib.sha256(recipe.encode()).hexdigest(), self.folder / "stamp"
        if stamp.exists() and stamp.read_text() != digest:
            shutil.rmtree(self.folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        stamp.write_text(digest)
        self.launch = intended.options(name, self.folder)

    def ir(self, level=2):
        path = self.folder / f"O{level}.ll"
        if not path.exists():
            self.tools.compile(intended.source(self.name), level, path)
        return path

    def mutants(self, count):
        return self.first(count, mutants.shown, self.folder / "mutants.json")

    def verdicts(self, count):
        return self.first(count, verdicts.planted, self.folder / "verdicts.json")

    def first(self, count, generate, index):
        saved = json.loads(index.read_text()) if index.exists() else {"asked": 0}
        if saved["asked"] < count:
            cases = itertools.islice(generate(self.tools, self.name, self.ir(), self.launch), count)
            saved = {"asked": count, "cases": list(cases)}
            index.write_text(json.dumps(saved, indent=1))
        return saved["cases"][:count]
