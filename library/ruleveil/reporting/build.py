"""Recounts the written file, measures the cost, and puts both in the report."""

from collections.abc import Sequence
from contextlib import suppress

from ruleveil._utils.atomic_files import sha256
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import BudgetExceeded
from ruleveil.mining.rule_index import RuleIndex, certain_rules
from ruleveil.operations.hide import Editor
from ruleveil.operations.prepare import Plan
from ruleveil.reporting import notes
from ruleveil.reporting.exposure import Auditor
from ruleveil.reporting.side_effects import Cost, SideEffects
from ruleveil.schemas.report import Audit, Report, SensitiveResult
from ruleveil.verification.read_back import Written
from ruleveil.views.candidates import looks_at


def verify_and_report(editor: Editor, after: Transactions, edits: Edits, written: Written) -> Report:
    plan, secrets, driver = editor.plan, editor.secrets, editor.driver
    with plan.stopwatch.stage("verifying"):
        frame, possible = written.read_back(after)
        looks = looks_at(frame, plan, secrets, possible)
    with plan.stopwatch.stage("measuring"):
        rules = None
        if plan.rules:
            with suppress(BudgetExceeded):
                rules = certain_rules(after, edits.unknown, plan.spec)
        effects = (
            SideEffects.between(plan.rules, rules, secrets) if plan.rules and rules is not None else None
        )
        cost = Cost(plan.data, after, edits, effects)
        lost, ghosts = cost.lost_rules(), cost.ghost_rules()
    with plan.stopwatch.stage("auditing"):
        margins = {secret: plan.margin(secret) for secret in secrets}
        audit = Auditor(plan, after, looks, margins, None if rules is None else RuleIndex(rules)).audit()
    results = _sensitive_results(plan, secrets, audit)
    surviving = sum(rule.visible for rule in audit.rules)
    newly_hidden = sum(
        was.visible_before and not now.visible for was, now in zip(results, audit.rules, strict=True)
    )
    changed = cost.changed_items()
    named = [*(item for secret in secrets for item in secret.items), *(change.item for change in changed)]
    as_run = {"seed": plan.seed, "hider": driver.hider.id, "options": driver.options.model_dump(mode="json")}
    return Report(
        verified=audit.passed,
        input_sha256=plan.dataset.sha256,
        output_sha256=sha256(written.path) if audit.passed else None,
        spec=plan.spec.model_dump(mode="json", exclude_none=True) | as_run,
        transactions_before=plan.data.n,
        transactions_after=after.n,
        sensitive=results,
        counts=cost.counts(surviving),
        metrics=cost.metrics(secrets, surviving, newly_hidden, plan.spec.thresholds),
        lost_rules=lost,
        ghost_rules=ghosts,
        changed_items=changed,
        descriptions=plan.selector.descriptions(named),
        audit=audit,
        columns_left_out=[
            name for name in plan.dataset.summary.other_columns if name not in plan.kept_columns
        ],
        notes=[
            *driver.notes,
            *notes.already_shown(plan, secrets),
            *notes.notes(plan, audit, counted=effects is not None),
        ],
        hider_details=driver.details,
        timings=plan.stopwatch.seconds,
    )


def _sensitive_results(plan: Plan, secrets: Sequence[SensitiveRule], audit: Audit) -> list[SensitiveResult]:
    return [
        SensitiveResult(
            antecedent=rule.antecedent,
            consequent=rule.consequent,
            before=plan.measures(secret),
            after=rule.measures,
            margin=float(plan.margin(secret)),
            visible_before=plan.is_visible(secret),
            hidden=rule.hidden,
        )
        for secret, rule in zip(secrets, audit.rules, strict=True)
    ]
