"""A game compiled for one search, and the machines that expand its positions."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from ....grammar import core
from ....grammar.core import Entry, Role, Site, Space
from ....grammar.walk import Footprints
from ..state_graph import Request
from . import board, expansion, paths, records, subset, table
from .boards import set_up
from .jit import Code, Tiers, assemble_once
from .layout import KeyLayout
from .memory import Bytes, Ints, Words
from .pruning import prune
from .records import Machine
from .rules_code import RulesCode

_BATCH_WORDS = 2**19
_SIGHTINGS = 2**14
_MEMO_WORDS = 2**22
_FIRST_MEMO_BITS = 13
_WIDEST_SPECIALISED = 3


@cache
def _path_code() -> Code:
    return Code(assemble_once("paths", subset.translate([board, paths], {})))


class Loops:
    """The inner loops, compiled for keys of one width or, with None, of any."""

    def __init__(self, width: int | None) -> None:
        fixed = {} if width is None else {"width": width}
        text = subset.translate([expansion, table], fixed)
        self._code = code = Code(assemble_once(f"search-{width}", text))
        self.expand = code.function("expand", 1)
        self.sift = code.function("sift", 3)
        self.insert = code.function("insert", 2)
        self.index = code.function("index", 3)


_loops = cache(Loops)


def loops(width: int) -> Loops:
    return _loops(width if width <= _WIDEST_SPECIALISED else None)


class Stepper:
    def __init__(self, request: Request) -> None:
        game, program = request.game, request.game.program
        self.found = Site(len(program.sites), Role.VALUE, "find")
        self.sites = [*program.sites, self.found]
        probes = []
        if request.find is not None:
            test = core.If(request.find, (core.Mark(self.found),))
            probes.append(Entry("find", "action", core.Const(1), (), (test,)))
        entries = [*probes, *program.entries]
        self._size, self._scratch = program.size(Space.POSITION), program.size(Space.SCRATCH)
        pruned = prune(program, entries, request.watch | {self.found})
        self._game = game
        self.code = Tiers(RulesCode(pruned, self._size, self._scratch, _path_code().address).text())

        arrays = [array for array in program.arrays if array.space is Space.POSITION]
        low = [bound for array in arrays for bound in array.low]
        turn, over = game.variable("turn").array, game.variable("over").array
        deciding = Footprints(program).of(entry.enabled for entry in entries).reads | {turn, over}
        context = {a.offset + n for a in arrays if a in deciding for n in range(a.size)}
        self.layout = KeyLayout(request.starts[0], low, context)
        self.sated = Bytes(len(self.sites))
        self._shared: dict[str, object] = {
            "entries": len(entries),
            "follow": _path_code().address("follow"),
            "unpack": _path_code().address("unpack"),
            "probes": len(probes),
            "most_fruitless": request.most_fruitless,
            "barred": Bytes.of([site in request.barred for site in self.sites]),
            "sated": self.sated,
        }
        for name in ("places", "bit_cells", "bit_values", "used", "context_mask"):
            self._shared[name] = getattr(self.layout, name)

    def runner(self, m: Machine) -> Callable[[], int]:
        m.run, m.enabled = self.code.address("run"), self.code.address("enabled")
        expand, address = loops(m.width).expand, m.address
        return lambda: expand(address)

    def machine(self) -> Machine:
        m = Machine()
        set_up(m, self._game, self.layout.origin, self._scratch)
        for name, value in self._shared.items():
            setattr(m, name, value)
        m.loaded = Words(2 * self._size)
        m.options, m.cursors, m.ends = (Words(records.MOST_OPTIONS + 2) for _ in range(3))
        m.stamps, m.passed = Words(len(self.sites)), Words(len(self.sites))
        m.sighting_room = _SIGHTINGS
        m.sightings = Words((_SIGHTINGS + len(self.sites)) * records.SIGHTING_WORDS)
        m.plan = Words(records.PLANNED + 2 * m.entries)
        m.epoch, m.known_deltas = 1, Ints(1 << records.KNOWN_DELTA_BITS)
        self.refit(m)
        return m

    def refit(self, m: Machine) -> None:
        """Makes a machine fit the layout as it is now, which costs it all that it remembers."""
        width = self.layout.width
        if m.width != width:
            m.width = width
            m.room = max(1, _BATCH_WORDS // (width + 1))
            m.batch = self.batch(m)
            m.most_memo_bits = max(4, (_MEMO_WORDS // (width + 1)).bit_length() - 1)
            m.memo_bits = min(_FIRST_MEMO_BITS, m.most_memo_bits)
            m.memo = Words((width + 1) << m.most_memo_bits, dense=True)
            m.deltas = Words(records.DELTA_WORDS + 2 * records.MOST_REMEMBERED * width, dense=True)
        m.masks = Words(m.entries * m.seats * width)
        m.contexts = Words(records.CONTEXTS * (2 + width + m.entries))
        m.epoch += m.entries * m.seats
        m.context_count = m.memo_count = m.delta_count = 0

    def batch(self, m: Machine) -> Words:
        return Words((m.room + records.MOST_REMEMBERED) * (m.width + 1), dense=True)
