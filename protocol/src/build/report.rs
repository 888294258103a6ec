//! The compiler's answer to the macros.

use super::records;

/// What the device build of one target found.
#[derive(Debug, Default, PartialEq)]
pub struct Report {
    /// For each entry: its attribute, its name, and an expression for its code.
    pub kernels: Vec<[String; 3]>,
    /// An expression for the library's own kernels that the target launches, if there are any.
    pub on_demand: Option<String>,
    /// For a program with no macro: the files that hold those kernels, to link into it.
    pub link_files: Vec<String>,
    /// Why the build must fail.
    pub errors: Vec<Diagnostic>,
    /// What rustc said, if it rejected the target. The host's build nearly always says the same.
    pub rejection: Option<String>,
    /// The files that only the device build reads.
    pub inputs: Vec<String>,
}

/// An error, and where to show it.
#[derive(Debug, Default, PartialEq)]
pub struct Diagnostic {
    /// The attribute whose item holds the place. It is empty if none does.
    pub attribute: String,
    /// The line and the column, from 1.
    pub position: (usize, usize),
    /// The problem, the calls that lead to it, and the remedy.
    pub message: String,
}

impl Report {
    /// A report of one error that has no place.
    pub fn of_error(message: String) -> Self {
        Self { errors: vec![Diagnostic { message, ..Diagnostic::default() }], ..Self::default() }
    }

    /// The text that [`Self::decode`] reads.
    pub fn encode(&self) -> String {
        let mut text = String::new();
        for [attribute, entry, code] in &self.kernels {
            text += &records::join(["kernel", attribute, entry, code]);
        }
        for Diagnostic { attribute, position: (line, column), message } in &self.errors {
            text += &records::join([
                "error",
                attribute,
                &line.to_string(),
                &column.to_string(),
                message,
            ]);
        }
        text.extend(self.on_demand.iter().map(|table| records::join(["on demand", table])));
        text.extend(self.link_files.iter().map(|path| records::join(["link", path])));
        text.extend(self.rejection.iter().map(|message| records::join(["rejection", message])));
        text.extend(self.inputs.iter().map(|path| records::join(["input", path])));
        text + "end\0"
    }

    /// `None` if the text is cut short, or is no report.
    pub fn decode(text: &str) -> Option<Self> {
        let (mut report, mut fields) = (Self::default(), records::split(text));
        let mut next = || fields.next().map(str::to_owned);
        loop {
            match next()?.as_str() {
                "kernel" => report.kernels.push([next()?, next()?, next()?]),
                "error" => report.errors.push(Diagnostic {
                    attribute: next()?,
                    position: (next()?.parse().ok()?, next()?.parse().ok()?),
                    message: next()?,
                }),
                "on demand" => report.on_demand = Some(next()?),
                "link" => report.link_files.push(next()?),
                "rejection" => report.rejection = Some(next()?),
                "input" => report.inputs.push(next()?),
                "end" => return Some(report),
                _ => return None,
            }
        }
    }
}

#[test]
fn a_report_that_is_cut_short_is_no_report() {
    let text = Report::of_error("escapes".to_owned()).encode();
    assert_eq!(Report::decode(&text).unwrap().errors[0].message, "escapes");
    assert!((0..text.len() - 1).all(|end| Report::decode(&text[..end]).is_none()));
}
