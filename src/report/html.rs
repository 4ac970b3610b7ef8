//! The overlap report as one web page that needs no other file.

use askama::Template;

use super::overlap_sheets::{MarkedDeck, close_up};
use super::sheet::Sheet;
use super::{Checked, ExportError, Table, findings, svg};
use crate::geometry::{Point, point};
use crate::progress::Progress;

#[derive(Template)]
#[template(path = "report.html", config = "assets/askama.toml")]
struct Page {
    provenance: String,
    headline: String,
    is_clear: bool,
    caveat: Option<String>,
    tables: Vec<Table>,
    decks: Vec<Figure>,
    close_ups: Vec<Figure>,
}

struct Figure {
    title: String,
    caption: String,
    /// Markup, in which users' text is already escaped.
    svg: String,
}

pub(super) fn report(checked: &Checked, progress: &Progress) -> Result<String, ExportError> {
    let plan = checked.plan();
    let decks = MarkedDeck::all(checked, point(290.0, 160.0)).into_iter().enumerate().map(|(index, deck)| {
        let mut sheet = Sheet::new(deck.size());
        deck.draw(&mut sheet, Point::ZERO);
        Figure { title: deck.title(), caption: String::new(), svg: svg::document(&sheet, &format!("d{index}")) }
    });
    let mut close_ups = Vec::new();
    for (number, finding) in findings::numbered(checked) {
        progress.report(number, checked.verdict.findings.len())?;
        close_ups.extend(close_up(checked, finding).map(|sheet| Figure {
            title: format!("{number}. {}: {}", finding.title(), finding.subjects(plan)),
            caption: finding.details(plan),
            svg: svg::document(&sheet, &format!("f{number}")),
        }));
    }
    let page = Page {
        provenance: findings::provenance(checked),
        headline: checked.verdict.headline(),
        is_clear: checked.verdict.is_clear(),
        caveat: findings::caveat(checked),
        tables: findings::for_reading(checked),
        decks: decks.collect(),
        close_ups,
    };
    page.render().map_err(ExportError::of("web page"))
}
