"""Auditing a whole suite."""

from collections.abc import Sequence

from evalgate.audit.check_mutants import mutate_checks
from evalgate.audit.passing import find_passing, neighbours
from evalgate.audit.results import Audit, Rejection, Source, Survivor, Unaudited
from evalgate.audit.rewrites import find_rejections
from evalgate.audit.survivors import find_survivors, severity
from evalgate.model import Answers, Context, Snapshot


def audit(snapshot: Snapshot, notes: Sequence[str] = ()) -> Audit:
    context = Context(snapshot.documents or {})
    sides: dict[Source, Answers] = {"candidate": snapshot.candidate or {}, "baseline": snapshot.baseline or {}}
    cases = [find_passing(case, sides, context, snapshot.config.defaults) for case in snapshot.cases.values()]
    mutants = rewrites = 0
    survivors: list[Survivor] = []
    rejected: list[Rejection] = []
    for index, passing in enumerate(cases):
        if passing.originals:
            tried, found = find_survivors(passing, neighbours(cases, index), context)
            mutants += tried
            survivors += found
            tried, refused = find_rejections(passing, context)
            rewrites += tried
            rejected += refused
    critical = {case.id for case in snapshot.cases.values() if case.critical}
    survivors.sort(key=lambda survivor: (survivor.kind, survivor.case not in critical, severity(survivor)))
    killed = mutants - len(survivors)
    return Audit(
        cases=len(cases),
        mutants=mutants,
        killed=killed,
        score=killed / mutants if mutants else None,
        survivors=survivors,
        rewrites=rewrites,
        rejected=rejected,
        check_mutants=[mutant for passing in cases for mutant in mutate_checks(passing.case, context)],
        not_audited=[Unaudited(one.case.id, one.obstacle, one.case.location) for one in cases if one.obstacle],
        notes=list(notes),
    )
