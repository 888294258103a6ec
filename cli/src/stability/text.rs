//! The report for people: a table, and then warnings as rustc shows them.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use clap_cargo::style::{GOOD, HEADER, WARN};
use gpu_math_compiler::Site;
use gpu_math_protocol::stability::Exception;

use super::Findings;
use super::blame::Blame;
use super::compare::Sample;
use super::journal::Event;
use super::measure::{Made, Row};

/// The most lines that one warning shows. The JSON has them all.
const MOST_LINES: usize = 5;

pub fn print(findings: &Findings<'_>) {
    print_table(findings);
    let warnings = findings.blames.iter().map(|(row, blame)| unstable(findings, row, blame));
    let exceptions = findings.measurement.exceptions.iter();
    for warning in warnings.chain(exceptions.map(|(kind, made)| exception(findings, *kind, made))) {
        anstream::println!("\n{}", Renderer::styled().render(&[warning]));
    }
}

fn print_table(findings: &Findings<'_>) {
    let rows = &findings.measurement.rows;
    let cells = |row: &Row<'_>| {
        let mut place = place(row, row.worst());
        if row.launches < row.kernel.launches {
            place += &format!("; {} of {} launches compared", row.launches, row.kernel.launches);
        }
        if row.kernel.operation_count() == 0 {
            place += "; this kernel has nothing to perturb";
        }
        if row.is_sampled {
            place += "; median of a sample";
        }
        let names = [&*row.kernel.name, &row.name(), row.format.name].map(str::to_owned);
        let digits =
            [row.worst().digits, row.median].map(|digits| format!("{:>5}", tenths(digits)));
        [&names[..], &digits, &[bars(&row.histogram), place]].concat()
    };
    let header =
        ["kernel", "output", "type", "worst", "median", "0 digits to all", "worst element"];
    let mut table = vec![(HEADER, header.map(str::to_owned).to_vec())];
    let style = |row| if findings.blame_of(row).is_some() { WARN } else { GOOD };
    table.extend(rows.iter().map(|row| (style(row), cells(row))));
    let width = |column: usize| table.iter().map(|(_, cells)| cells[column].chars().count()).max();
    let widths = Vec::from_iter((0..header.len()).filter_map(width));
    for (number, (style, cells)) in table.iter().enumerate().filter(|_| !rows.is_empty()) {
        let padded = cells.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            match (number, header[column]) {
                (_, "worst element") if number > 0 => cell.clone(),
                (_, "worst element") => format!("{style}{cell}{style:#}"),
                (0, _) | (_, "worst") => format!("{style}{cell:width$}{style:#}"),
                _ => format!("{cell:width$}"),
            }
        });
        anstream::println!("{}", Vec::from_iter(padded).join("  "));
    }
}

/// Rounded down, so that a figure which fails `--min-digits 4` does not print as 4.0.
fn tenths(digits: f64) -> String {
    format!("{:.1}", (digits * 10.0).floor() / 10.0)
}

/// Any count above zero gets a bar.
fn bars(counts: &[u64]) -> String {
    const HEIGHTS: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let greatest = counts.iter().copied().fold(1, u64::max);
    counts.iter().map(|count| HEIGHTS[(8 * count).div_ceil(greatest) as usize]).collect()
}

fn place(Row { kernel, output, .. }: &Row<'_>, sample: Sample) -> String {
    let Sample { launch, element, columns, float, .. } = sample;
    let index = match columns {
        0 | 1 => format!("[{element}]"),
        _ => format!("[{}][{}]", element / columns, element % columns),
    };
    let launch = if kernel.launches > 1 { format!(" of launch {launch}") } else { String::new() };
    format!("{}{index}{}{launch}", output.name, output.floats[float].1)
}

/// With as many digits as tell it from its neighbours in its own type.
fn number(value: f64, ty: &str) -> String {
    match ty {
        "f64" => format!("{value:?}"),
        _ if ty.starts_with(['i', 'u']) => format!("{value}"),
        _ => format!("{:?}", value as f32),
    }
}

/// As in `1.0 - 0.5 = 0.5, in thread 3`.
fn equation(event: &Event<'_>) -> String {
    let Site { operation, float, operands: types, .. } = event.site();
    let operands =
        Vec::from_iter(event.operands().iter().zip(types).map(|(it, ty)| number(*it, ty)));
    let signs = [("add", '+'), ("sub", '-'), ("mul", '*'), ("div", '/'), ("rem", '%')];
    let expression = match (signs.iter().find(|(name, _)| name == operation), &operands[..]) {
        (Some((_, sign)), [a, b]) => format!("{a} {sign} {b}"),
        (_, [x]) if operation == "cast" => format!("{x} as {float}"),
        _ => format!("{operation}({})", operands.join(", ")),
    };
    let (result, thread) = (number(event.sighting.result, float), event.sighting.thread);
    let launch = match event.kernel.launches {
        1 => String::new(),
        _ => format!(" of launch {}", event.sighting.launch),
    };
    format!("{expression} = {result}, in thread {thread}{launch}")
}

/// Words under some source code.
struct Label<'a> {
    site: &'a Site,
    /// Whether it is under the site's expression, and not all of its line.
    is_narrow: bool,
    text: String,
}

fn unstable<'a>(findings: &Findings<'_>, row: &Row<'_>, blame: &Blame<'a>) -> Group<'a> {
    let Row { kernel, format, .. } = row;
    let worst = row.worst();
    let title = format!(
        "`{}` of `{}` keeps {} of its {} significant digits",
        row.name(),
        kernel.name,
        tenths(worst.digits),
        tenths(format.all_digits())
    );
    let mut labels = Vec::from_iter(blame.lines.iter().take(MOST_LINES).map(|culprit| Label {
        site: culprit.site,
        is_narrow: false,
        text: format!("rounding on this line alone leaves {} digits", tenths(culprit.harm.digits)),
    }));
    labels.extend(blame.cancellation.iter().map(|sum| Label {
        site: sum.site(),
        is_narrow: true,
        text: format!(
            "this subtraction cancels up to {} digits: {}",
            tenths(sum.cancelled_digits()),
            equation(sum)
        ),
    }));
    let mut notes =
        vec![format!("the worst is {} = {}", place(row, worst), number(worst.value, format.name))];
    if let Some(more @ 1..) = blame.lines.len().checked_sub(MOST_LINES) {
        notes.push(format!("`--json` lists the other lines, of which there are {more}"));
    }
    if blame.is_cut_short {
        notes.push("the search for lines did not finish; `--search-runs` limits it".to_owned());
    } else if blame.lines.is_empty() && worst.error > 0.0 {
        notes.push("no single line loses these digits; many add a little each".to_owned());
    }
    warning(findings, title, labels)
        .elements(notes.into_iter().map(|note| Level::NOTE.message(note)))
}

fn exception<'a>(findings: &Findings<'_>, kind: Exception, made: &Made<'a>) -> Group<'a> {
    let Made { event, is_perturbed } = made;
    let what = match kind {
        Exception::Nan => "NaN",
        Exception::Infinity => "infinity",
        Exception::Subnormal => "subnormal number",
    };
    let when = if *is_perturbed { "under another rounding, " } else { "" };
    let title = format!("{when}`{}` makes the first {what}", event.kernel.name);
    warning(
        findings,
        title,
        vec![Label { site: event.site(), is_narrow: true, text: equation(event) }],
    )
}

fn warning<'a>(findings: &Findings<'_>, title: String, labels: Vec<Label<'a>>) -> Group<'a> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    labels.into_iter().for_each(|label| by_file.entry(&label.site.file).or_default().push(label));
    let mut group = Group::with_title(Level::WARNING.primary_title(title));
    for (file, labels) in by_file {
        let (source, path) = (fs::read_to_string(file).unwrap_or_default(), findings.shown(file));
        let mut annotations = Vec::new();
        for label in labels {
            let kind =
                if label.is_narrow { AnnotationKind::Primary } else { AnnotationKind::Context };
            match span(&source, &label) {
                Some(span) => annotations.push(kind.span(span).label(label.text)),
                None if file.is_empty() => {
                    let text = format!("in code that only the CPU has, {}", label.text);
                    group = group.element(Level::NOTE.message(text));
                }
                None => {
                    let origin = Origin::path(path.clone()).line(label.site.line as usize);
                    group = group.element(origin).element(Level::NOTE.message(label.text));
                }
            }
        }
        if !annotations.is_empty() {
            group = group.element(Snippet::source(source).path(path).annotations(annotations));
        }
    }
    group
}

/// The bytes of `source` that a label is under, if it has that line.
fn span(source: &str, Label { site, is_narrow, .. }: &Label<'_>) -> Option<Range<usize>> {
    let mut lines = source.split_inclusive('\n');
    let offset: usize = lines.by_ref().take(site.line.checked_sub(1)? as usize).map(str::len).sum();
    let line = lines.next()?;
    let code = line.split("//").next().unwrap_or(line).trim_end();
    let column = code.char_indices().nth((site.column as usize).saturating_sub(1));
    let (start, len) = match column.filter(|_| *is_narrow) {
        Some((start, _)) => (start, expression(&code[start..]).len()),
        None => (code.len() - code.trim_start().len(), code.trim_start().len()),
    };
    Some(offset + start..offset + start + len)
}

/// The expression at the start of `code`. A line table says only where an expression starts.
fn expression(code: &str) -> &str {
    let mut depth = 0;
    let end = code.find(|c| {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ => {}
        }
        depth < 0 || depth == 0 && matches!(c, ';' | ',' | '{' | '}')
    });
    code[..end.unwrap_or(code.len())].trim_end()
}
