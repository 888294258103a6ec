//! The chart at the top of the page.

use std::fmt::Write;

use anyhow::Result;

use super::{Figure, by_benchmark};

/// The benchmarks whose rows are in the chart.
const CHARTED: [&str; 2] = ["Kernels", "Directed arithmetic, in registers"];

/// A bar for each ratio.
pub fn chart(figures: &[Figure]) -> Result<String> {
    let tables = by_benchmark(figures).filter(|rows| CHARTED.contains(&&*rows[0].benchmark));
    let ratios = tables.clone().flatten().map(|row| row.ratio);
    let scale = 440.0 / ratios.fold(2.0, f64::max);
    let (x, mut y, mut body) = (|ratio: f64| (190.0 + scale * ratio).round(), 20, String::new());
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    for rows in tables {
        y += 28;
        writeln!(
            body,
            r#"<text x="10" y="{y}" font-weight="bold">{}</text>"#,
            escape(&rows[0].benchmark)
        )?;
        for &Figure { ref name, ratio, .. } in rows {
            y += 16;
            let colour = if ratio < 1.0 { "#d55e00" } else { "#0072b2" };
            let (top, width, end) = (y - 10, x(ratio) - x(0.0), x(ratio.max(1.0)) + 6.0);
            writeln!(body, r#"<text x="184" y="{y}" text-anchor="end">{}</text>"#, escape(name))?;
            writeln!(
                body,
                r#"<rect x="190" y="{top}" width="{width}" height="12" fill="{colour}"/>"#
            )?;
            writeln!(body, r#"<text x="{end}" y="{y}">{ratio:.2}</text>"#)?;
        }
    }
    let (one, height) = (x(1.0), y + 14);
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{height}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="10" y="20">Speed as a multiple of CUDA C's (dashed). Orange is slower.</text>
{body}<path d="M{one} 54V{y}" stroke="grey" stroke-dasharray="3"/>
</svg>
"#
    ))
}
