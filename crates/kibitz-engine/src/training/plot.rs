//! The learning curves, as SVG.

use super::Summary;

/// The edges of the plot within the picture, in pixels.
const LEFT: f64 = 56.0;
const RIGHT: f64 = 560.0;
const TOP: f64 = 48.0;
const BOTTOM: f64 = 352.0;
/// An axis has at most so many numbers.
const TICKS: usize = 10;
const LINE_HEIGHT: f64 = 16.0;

pub(super) const OPENING_TAG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="740" height="400" font-family="sans-serif" font-size="13">"#;

pub(super) fn curves(summary: &Summary) -> String {
    let count = summary.epochs.len();
    let learnt = summary.epochs.iter().map(|epoch| epoch.learnt.error);
    let held_out = summary.epochs.iter().map(|epoch| epoch.held_out.error);
    let mut curves: [(&str, &str, Vec<f64>); 4] = [
        ("a constant", "#767676", vec![summary.constant.error; count]),
        (
            "material count",
            "#8a6d1d",
            vec![summary.material.error; count],
        ),
        ("network, held out", "#c2410c", held_out.collect()),
        ("network, learnt", "#1d63b8", learnt.collect()),
    ];
    let errors = curves.iter().flat_map(|curve| &curve.2);
    let highest = errors.fold(1.0, |a: f64, b| a.max(*b)).ceil() as usize;
    let x = |epoch: usize| LEFT + (RIGHT - LEFT) * (epoch as f64 - 0.5) / count as f64;
    let y = |error: f64| BOTTOM - (BOTTOM - TOP) * error / highest as f64;
    let text = |x: f64, y: f64, anchor: &str, colour: &str, words: &str| {
        format!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{colour}">{words}</text>"#
        )
    };

    let title = "Error of the winning chances (root mean square, percentage points)";
    let mut parts = vec![
        OPENING_TAG.to_owned(),
        r#"<rect width="740" height="400" fill="white"/>"#.to_owned(),
        text(LEFT, TOP - 22.0, "start", "black", title),
        text(
            (LEFT + RIGHT) / 2.0,
            BOTTOM + 38.0,
            "middle",
            "black",
            "Epoch",
        ),
    ];
    for error in (0..=highest).step_by(highest.div_ceil(TICKS)) {
        let y = y(error as f64);
        parts.push(format!(
            r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#e4e4e4"/>"##
        ));
        parts.push(text(
            LEFT - 8.0,
            y + 4.0,
            "end",
            "black",
            &error.to_string(),
        ));
    }
    for epoch in (1..=count).step_by(count.div_ceil(TICKS).max(1)) {
        parts.push(text(
            x(epoch),
            BOTTOM + 18.0,
            "middle",
            "black",
            &epoch.to_string(),
        ));
    }
    let last = |errors: &[f64]| errors.last().copied().unwrap_or_default();
    curves.sort_by(|a, b| last(&b.2).total_cmp(&last(&a.2)));
    let mut label_y = 0.0;
    for (name, colour, errors) in curves {
        let mut points = String::new();
        for (epoch, error) in (1..).zip(&errors) {
            let (x, y) = (x(epoch), y(*error));
            points += &format!("{x:.1},{y:.1} ");
            parts.push(format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.5" fill="{colour}"/>"#
            ));
        }
        parts.push(format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#
        ));
        label_y = (y(last(&errors)) + 4.0).max(label_y + LINE_HEIGHT);
        let label = format!("{name}: {:.2}", last(&errors));
        parts.push(text(RIGHT + 8.0, label_y, "start", colour, &label));
    }
    parts.join("\n") + "\n</svg>\n"
}
