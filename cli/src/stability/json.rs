//! The report as JSON. `docs/stability.md` describes it.

use gpu_math_compiler::Site;
use gpu_math_protocol::stability::Exception;
use serde_json::{Value, json};

use super::Findings;
use super::blame::Blame;
use super::journal::Event;
use super::measure::Row;

pub fn report(findings: &Findings<'_>) -> Value {
    let measurement = findings.measurement;
    let exceptions = measurement.exceptions.iter().map(|(exception, made)| {
        let mut entry = event(findings, &made.event);
        entry["kind"] = json!(match exception {
            Exception::Nan => "nan",
            Exception::Infinity => "infinity",
            Exception::Subnormal => "subnormal",
        });
        entry["only_perturbed"] = json!(made.is_perturbed);
        entry
    });
    json!({
        "runs": measurement.runs,
        "outputs": Vec::from_iter(measurement.rows.iter().map(|row| output(findings, row))),
        "exceptions": Vec::from_iter(exceptions),
        "unchecked": measurement.gaps,
        "errors": findings.faults,
    })
}

/// JSON has no NaN and no infinity.
fn number(value: f64) -> Value {
    if value.is_finite() { json!(value) } else { json!(value.to_string()) }
}

fn output(findings: &Findings<'_>, row: &Row<'_>) -> Value {
    let worst = row.worst();
    let blame = findings.blame_of(row);
    let lines = blame.into_iter().flat_map(|blame| &blame.lines).map(|culprit| {
        let Site { file, line, .. } = culprit.site;
        json!({
            "file": findings.shown(file),
            "line": line,
            "share": culprit.harm.share,
            "digits": culprit.harm.digits,
        })
    });
    json!({
        "kernel": row.kernel.name,
        "output": row.name(),
        "type": row.format.name,
        "worst": {
            "digits": worst.digits,
            "launch": worst.launch,
            "element": worst.element,
            "field": row.output.floats[worst.float].1,
            "value": number(worst.value),
        },
        "median": row.median,
        "histogram": row.histogram,
        "sampled": row.is_sampled,
        "launches": row.kernel.launches,
        "launches_compared": row.launches,
        "operations_perturbed": row.kernel.operation_count(),
        "unstable": blame.is_some(),
        "lines": Vec::from_iter(lines),
        "search_cut_short": blame.is_some_and(|blame| blame.is_cut_short),
        "cancellation": blame.and_then(|Blame { cancellation, .. }| Some(event(findings, cancellation.as_ref()?))),
    })
}

fn event(findings: &Findings<'_>, event: &Event<'_>) -> Value {
    let Site { file, line, column, operation, float, .. } = event.site();
    json!({
        "file": findings.shown(file),
        "line": line,
        "column": column,
        "operation": operation,
        "type": float,
        "operands": Vec::from_iter(event.operands().iter().copied().map(number)),
        "result": number(event.sighting.result),
        "kernel": event.kernel.name,
        "launch": event.sighting.launch,
        "thread": event.sighting.thread,
    })
}
