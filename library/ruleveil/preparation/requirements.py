"""Decides what "hidden" means for one job: which condition must hold in which view, over which rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from ruleveil.core.column_values import split_period, underlying
from ruleveil.core.conditions import (
    BelowThresholds,
    HidingCondition,
    NoStandIn,
    UnlinkedProduct,
    UnlinkedRange,
    UnlinkedRule,
    bound_among,
)
from ruleveil.core.file_rows import FileRows
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import exact
from ruleveil.preparation.globs import fitting_catalogue
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.secrets import grouping_analysts, strongest_partners
from ruleveil.schemas.views import ViewSpec
from ruleveil.views.definition import View, declared_views
from ruleveil.views.requirements import BEYOND_CHANCE, Requirement, Requirements, Scope

_RULES_CHECKED_UNDER_THRESHOLDS = 200


class RequirementsBuilder:
    """Does once what does not depend on the sensitive rules, since a pattern may add to those.

    An audit has no original. It picks a product's partners from half the file, and tests on the other half.
    """

    def __init__(self, job: PreparedJob, *, auditing: bool = False) -> None:
        self._job, self._candidates = job, job.columns.candidates
        self._is_too_late = job.background.is_assumed and job.release in job.late_secrets.values()
        items = {*job.data.labels, *job.overlap.absent_items}
        self._catalogued = {
            name: fitting_catalogue(job.dataset).values(name, items) for name in job.columns.catalogued
        }
        self._is_audit = auditing
        self._total_slices = self._slices_by_totals() if job.spec.unlinks else []
        self._products: dict[Scope, list[UnlinkedProduct]] = {}
        if job.spec.unlinks and job.secrets.dealt:
            self._products = self._audited_products() if auditing else self._hidden_products()

    def build(
        self, rules: Sequence[SensitiveRule], view_rules: Mapping[str, Iterable[SensitiveRule]] | None = None
    ) -> Requirements:
        """`view_rules` has, by the name of a requirement, rules that a pattern matches only there."""
        job = self._job
        views = [*self._declared_views([*rules, *job.secrets.rules]), *self._candidates]
        found: dict[tuple[Scope, View], list[HidingCondition]] = defaultdict(list)
        found[Scope(), views[0]] = []
        if job.spec.has_thresholds:
            for scope in dict.fromkeys([Scope(), self._since(0)]):
                for view in views:
                    found[scope, view] += self._below_thresholds(rules, view)
                    matches = (view_rules or {}).get(scope.describe(view, job.release), ())
                    found[scope, view] += self._below_thresholds(matches, view, exact(job.spec.margin))
        for scope, conditions in self._unlinked(rules).items():
            for view in (*views, *self._total_slices):
                found[scope, view] += map(_one_sided, conditions) if self._parts_lines(view) else conditions
        for place, condition in self._ranges(views) if self._is_audit else ():
            found[place].append(condition)
        partners = (name for each in self._products.values() for product in each for name in product.partners)
        return Requirements(
            each=tuple(self._requirement(*place, conditions) for place, conditions in found.items()),
            checks=tuple(self._stand_in_checks(views)),
            release=job.release,
            products=frozenset(job.secrets.dealt),
            secret_products=frozenset(job.secrets.products if job.spec.unlinks else ()),
            possible_cuts=job.secrets.possible_cuts(partners if self._is_audit else ()),
            by_size=not job.has_one_length,
            may_blame_earlier=not (job.overlap.unsettled_lines or self._is_too_late),
            new_columns=job.overlap.new_columns,
        )

    def _declared_views(self, rules: Sequence[SensitiveRule]) -> list[View]:
        job = self._job
        return declared_views(job.spec.views, job.columns.declared, self._catalogued, job.data.labels, rules)

    def _parts_lines(self, view: View) -> bool:
        """Whether it sorts lines by a value that they take along, such as a discount.

        A moved line then often stands alone there, and so meets every other item less than chance has it.
        """
        columns = self._job.rows.columns
        names = underlying(view.spec.forming_columns, list(columns)) if view.spec else ()
        return any(columns[name].per_line for name in names if view.spec and name != view.spec.item)

    def _requirement(self, scope: Scope, view: View, conditions: Sequence[HidingCondition]) -> Requirement:
        job = self._job
        columns = underlying(view.columns, job.dataset.summary.all_columns)
        accepted = not view.declared and not set(columns).isdisjoint(job.spec.accept_exposure)
        return Requirement(scope.describe(view, job.release), view, scope, tuple(conditions), accepted)

    def _below_thresholds(
        self, rules: Iterable[SensitiveRule], view: View, margin: Fraction | None = None
    ) -> Iterator[BelowThresholds]:
        job, named = self._job, set(self._job.selection.named)
        thresholds = job.thresholds
        if not view.declared:
            thresholds = replace(thresholds, floor=min(BEYOND_CHANCE, thresholds.min_count(job.data.n)))
        for rule in rules:
            # A pattern holds in every view by being unlinked there. What is left of its rules is chance.
            if view.declared or rule in named or not job.spec.unlinks:
                waivable = not view.is_plain and not (view.declared and rule in named)
                yield BelowThresholds(
                    rule, thresholds, job.margin(rule) if margin is None else margin, waivable
                )

    def _unlinked(self, rules: Sequence[SensitiveRule]) -> dict[Scope, list[HidingCondition]]:
        job = self._job
        found: dict[Scope, list[HidingCondition]] = defaultdict(list)
        for rule, since in job.secrets.rules.items() if job.spec.unlinks else ():
            for scope in self._scopes(since):
                found[scope].append(UnlinkedRule(rule))
        forced = {item for rule in rules for item in rule.items}
        for scope, products in self._products.items():
            found[scope] += [replace(p, two_sided=False) if p.product in forced else p for p in products]
        return found

    def _ranges(self, views: Sequence[View]) -> Iterator[tuple[tuple[Scope, View], UnlinkedRange]]:
        whole = [view for view in views if not (view.spec and view.spec.slice_by)]
        bound = bound_among(2 * len(whole))
        for scope, products in self._products.items():
            if len(tested := tuple(product for product in products if product.partners)) > 1:
                yield from (((scope, view), UnlinkedRange(tested, bound)) for view in whole)

    def _stand_in_checks(self, views: Sequence[View]) -> Iterator[Requirement]:
        """They stop a job that cuts. They only warn under `keep`, and of rows that were sent before a cut."""
        job = self._job
        rules = list(dict.fromkeys(rule.undirected for rule in job.secrets.rules))
        if not job.spec.unlinks:
            rules = rules[:_RULES_CHECKED_UNDER_THRESHOLDS]
        found: dict[tuple[Scope, View], list[SensitiveRule]] = defaultdict(list)
        for rule in rules:
            for place in self._places_for_stand_ins(rule, views):
                found[place].append(rule)
        for (scope, view), own in found.items():
            is_warning = scope.before is not None or not job.spec.cuts_stand_ins
            check = self._requirement(
                scope, view, [NoStandIn(rule, 0 if is_warning else len(rules)) for rule in own]
            )
            yield replace(check, accepted=check.accepted or is_warning)

    def _places_for_stand_ins(self, rule: SensitiveRule, views: Sequence[View]) -> list[tuple[Scope, View]]:
        job = self._job
        plain = views[0]
        if self._is_audit or not job.spec.unlinks:
            return [(Scope(), plain)]
        new_rows = (Scope(since=job.release), plain)
        # A dealt item has a test of its own in every view, which knows the odds of the deal.
        if not job.secrets.products.keys().isdisjoint(rule.items):
            return [new_rows]
        if cut := job.secrets.cut_for(rule):
            since = job.secrets.cuts[cut]
            return [new_rows, (replace(self._since(0), before=since), plain)] if since else [new_rows]
        grouped = (view for view in views if view.spec and view.spec.columns == view.spec.group_by)
        whole = [plain, *(view for view in grouped if not view.names)]
        return list(dict.fromkeys([new_rows, *((self._since(0), view) for view in whole)]))

    def _scopes(self, since: int) -> list[Scope]:
        """Where a secret must be unlinked: in the new rows, and in all that were sent since it was marked."""
        job = self._job
        if since == job.release and (self._is_too_late or job.repeats_only):
            return [Scope()]
        return list(dict.fromkeys([Scope(since=job.release), self._since(since)]))

    def _since(self, release: int) -> Scope:
        return Scope(bool(self._job.overlap.absent_items) and release < self._job.release, release)

    def _slices_by_totals(self) -> list[View]:
        """A link that is gone from the whole year, but not from May, is not gone."""
        job = self._job
        known = {str(view.spec) for view in self._candidates} | set(map(str, job.spec.views))
        names = []
        for name in job.columns.released_totals:
            title, period = split_period(name, list(job.rows.columns))
            # Where a column holds bare days, its own view slices by them.
            is_known = period == "day" and _holds_bare_days(job.rows, title)
            names += [title if is_known else name, *([f"{title}:month"] if period == "day" else [])]
        specs = (ViewSpec(slice_by=name) for name in dict.fromkeys(names))
        return [View(spec, declared=False) for spec in specs if str(spec) not in known]

    def _hidden_products(self) -> dict[Scope, list[UnlinkedProduct]]:
        job = self._job
        by_scope = defaultdict(list)
        for name, since in job.secrets.products.items():
            if job.data.count_named([name]):
                for scope in self._scopes(since):
                    by_scope[scope].append(name)
        # Of a cut item, only the new rows are promised anything.
        for name in job.secrets.cuts if not job.repeats_only else ():
            if job.data.count_named([name]):
                by_scope[Scope(since=job.release)].append(name)
        return {scope: self._with_partners(names, scope) for scope, names in by_scope.items()}

    def _audited_products(self) -> dict[Scope, list[UnlinkedProduct]]:
        job = self._job
        products = self._with_partners(list(job.secrets.products), job.halves[0])
        # Nobody has drawn again where chance was unkind, so the bound allows for the number of tests.
        tests = len(products) * (1 + len(job.spec.views) + 2 * len([*self._candidates, *self._total_slices]))
        bound = bound_among(tests)
        return {job.halves[1]: [replace(product, bound=bound, two_sided=False) for product in products]}

    def _with_partners(self, names: Sequence[str], scope: Scope) -> list[UnlinkedProduct]:
        job = self._job
        if scope.with_earlier:
            analysts = [job.with_earlier_originals().within(scope)]
        else:
            views = [*self._declared_views(()), *self._candidates]
            analysts = [job.analyst.within(scope), *grouping_analysts(job.rows, views, scope)]
        partners = strongest_partners(analysts, names, job.secrets)
        return [UnlinkedProduct(name, partners[name]) for name in names]


def _holds_bare_days(rows: FileRows, title: str) -> bool:
    days = rows.seen_through([f"{title}:day"]).columns[f"{title}:day"]
    return len(days.values) == len(rows.columns[title].values)


def _one_sided(condition: HidingCondition) -> HidingCondition:
    return replace(condition, two_sided=False) if isinstance(condition, UnlinkedProduct) else condition
