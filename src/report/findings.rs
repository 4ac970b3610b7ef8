//! The overlap report's content, as tables.

use itertools::Itertools;

use super::json::Numbers;
use super::table::row;
use super::{Cell, Checked, Table};
use crate::check::{Finding, NotChecked, Verdict};
use crate::geometry::{Gaps, Side};
use crate::model::{ClearanceOverrides, Plan, Rule};

/// A spreadsheet's cell holds 32,767 characters.
const MOST_IDS_IN_A_CELL: usize = 1_500;

/// Findings with the numbers that mark them on the drawings.
pub(super) fn numbered(checked: &Checked) -> impl Iterator<Item = (usize, &Finding)> {
    (1..).zip(checked.verdict.findings.iter().map(AsRef::as_ref))
}

fn lots_text(plan: &Plan, finding: &Finding) -> String {
    finding.lots(plan).dedup().map(|lot| plan.lots[lot].full_title()).join(" and ")
}

fn deck_id<'a>(plan: &'a Plan, finding: &Finding) -> Option<&'a String> {
    finding.deck.map(|deck| &plan.ship.decks[deck].id)
}

/// Whose plan this is, for a heading.
pub(super) fn provenance(checked: &Checked) -> String {
    let plan = checked.plan();
    let revision = plan.revision.as_ref().map(|revision| format!("revision {revision}"));
    [Some(plan.ship.name.clone()), plan.name.clone(), revision, Some(checked.date.to_string())]
        .into_iter()
        .flatten()
        .join(" · ")
}

/// The findings that are not waived, by deck and rule.
fn counts(checked: &Checked) -> Table {
    let (plan, open) = (checked.plan(), checked.verdict.open().counts_by(|finding| (finding.deck, finding.rule)));
    let rules: Vec<Rule> = open.keys().map(|key| key.1).sorted().dedup().collect();
    let row = |name: &str, deck: Option<Option<usize>>| {
        let count = |rule: Option<Rule>| {
            let counted = open
                .iter()
                .filter(|(key, _)| deck.is_none_or(|deck| key.0 == deck) && rule.is_none_or(|rule| key.1 == rule));
            Cell::from(counted.map(|(_, count)| count).sum1::<usize>())
        };
        row![name].into_iter().chain(rules.iter().copied().map(Some).chain([None]).map(count)).collect()
    };
    let decks = plan.ship.decks_from_top().into_iter().map(Some).chain([None]);
    let decks = decks.filter(|deck| open.keys().any(|key| key.0 == *deck));
    let rows = decks.map(|deck| row(deck.map_or("Whole ship", |deck| &plan.ship.decks[deck].id), Some(deck)));
    let columns = ["Deck"].into_iter().chain(rules.iter().map(|rule| rule.title())).chain(["All"]);
    let table = Table::new("Findings by deck and rule", columns, rows);
    if open.is_empty() { table } else { table.with_total(row("All decks", None)) }
}

fn gaps(plan: &Plan) -> Table {
    let of_lots = plan.lots.iter().map(|lot| (format!("Lot {}", lot.id), lot.clearances));
    let parts = |(whose, own): (String, ClearanceOverrides)| {
        let to = |what: &str, gaps: Option<Gaps>, overhead: Option<f64>| {
            let sides = Side::ALL.map(|side| Cell::number(gaps.map(|gaps| gaps.on(side)), 3));
            let cells = [row![&whose, what], sides.to_vec(), row![Cell::number(overhead, 3)]].concat();
            (gaps.is_some() || overhead.is_some()).then_some(cells)
        };
        [to("cargo", own.cargo, None), to("structure", own.structure, None), to("deckhead", None, own.overhead)]
    };
    let rows = [("Plan".to_owned(), plan.clearances.into())].into_iter().chain(of_lots).flat_map(parts).flatten();
    Table::new("Gaps used", ["For", "To", "Front (m)", "Rear (m)", "Left (m)", "Right (m)", "Above (m)"], rows)
        .with_note("An intrusion up to 2 mm deep is no finding.")
}

fn waivers(checked: &Checked) -> Table {
    let plan = checked.plan();
    let rows = numbered(checked).filter_map(|(number, finding)| {
        Some(row![number, finding.title(), deck_id(plan, finding), finding.subjects(plan), finding.waived.as_ref()?])
    });
    Table::new("Waivers", ["No.", "Rule", "Deck", "Units", "Reason"], rows)
}

fn not_checked(checked: &Checked) -> Table {
    let rows = checked.verdict.not_checked.chunk_by(|a, b| a.rule == b.rule).flat_map(|group| {
        let line = |some: &[NotChecked]| some.iter().map(|each| each.reason(checked.plan())).join("; ");
        group.chunks(20).map(move |some| row![group[0].rule.title(), line(some)])
    });
    Table::new("Not checked", ["Rule", "What is missing"], rows)
}

/// For reading.
fn list(checked: &Checked) -> Table {
    let plan = checked.plan();
    let rows = numbered(checked).map(|(number, finding)| {
        let title = format!("{}{}", finding.title(), if finding.waived.is_some() { " (waived)" } else { "" });
        let at = finding.position(plan);
        row![
            number,
            title,
            deck_id(plan, finding),
            finding.subjects(plan),
            lots_text(plan, finding),
            Cell::number(at.map(|at| at.x), 2),
            Cell::number(at.map(|at| at.y), 2),
            at.map(|at| plan.ship.station(at.x)),
            finding.details(plan),
        ]
    });
    Table::new("Findings", ["No.", "Rule", "Deck", "Units", "Lots", "x (m)", "y (m)", "Place", "Figures"], rows)
}

/// For a spreadsheet: a column for each figure.
fn figures(checked: &Checked) -> Table {
    let plan = checked.plan();
    let rows = numbered(checked).map(|(number, finding)| {
        let at = finding.position(plan);
        let Numbers { area, depth, actual, required, limit, .. } = Numbers::of(finding);
        let ids = finding.units.iter().take(MOST_IDS_IN_A_CELL).join(" ");
        row![
            Cell::Code(number as i64),
            finding.rule.key(),
            deck_id(plan, finding),
            ids + if finding.units.len() > MOST_IDS_IN_A_CELL { " …" } else { "" },
            finding.lots(plan).map(|lot| &plan.lots[lot].id).join(" and "),
            finding.with.as_ref(),
            Cell::number(at.map(|at| at.x), 3),
            Cell::number(at.map(|at| at.y), 3),
            at.map(|at| plan.ship.station(at.x)),
            Cell::number(area, 6),
            Cell::number(depth, 3),
            Cell::number(actual, 4),
            Cell::number(required.or(limit), 4),
            finding.details(plan),
            finding.waived.as_ref(),
        ]
    });
    let columns = "number,rule,deck,units,lots,with,x,y,place,area,depth,actual,limit,details,waiver";
    Table::new("Findings", columns.split(','), rows)
}

pub(super) fn caveat(verdict: &Verdict) -> Option<&'static str> {
    verdict.pairs_left_off.then_some(Verdict::PAIRS_LEFT_OFF)
}

pub(super) fn for_reading(checked: &Checked) -> [Table; 5] {
    [counts(checked), list(checked), waivers(checked), not_checked(checked), gaps(checked.plan())]
}

pub(super) fn workbook(checked: &Checked) -> Vec<Table> {
    let lines = [Some(checked.verdict.headline()), Some(provenance(checked)), caveat(&checked.verdict).map(Into::into)];
    let verdict = Table { title: "Verdict".into(), notes: lines.into_iter().flatten().collect(), ..counts(checked) };
    vec![verdict, figures(checked), gaps(checked.plan()), waivers(checked), not_checked(checked)]
}

/// The whole report as one table, whose first column says what each row is.
pub(super) fn flat(checked: &Checked) -> Table {
    let (plan, findings) = (checked.plan(), figures(checked));
    let line = |kind: &str, cells: Vec<(&str, Cell)>| {
        let cell = |column: &String| {
            cells.iter().find(|(name, _)| name == column).map_or(Cell::Empty, |(_, cell)| cell.clone())
        };
        row![kind].into_iter().chain(findings.columns.iter().map(cell)).collect::<Vec<_>>()
    };
    let verdict =
        [Some(checked.verdict.headline()), caveat(&checked.verdict).map(Into::into)].into_iter().flatten().join(". ");
    let mut rows = vec![line("verdict", vec![("details", verdict.into())])];
    for ((deck, rule), count) in
        checked.verdict.open().counts_by(|finding| (finding.deck, finding.rule)).into_iter().sorted()
    {
        let deck = deck.map(|deck| &plan.ship.decks[deck].id);
        rows.push(line("count", vec![("deck", deck.into()), ("actual", count.into()), ("details", rule.key().into())]));
    }
    rows.extend(findings.rows.iter().map(|cells| [row!["finding"], cells.clone()].concat()));
    let gaps = gaps(plan);
    rows.extend(gaps.rows.iter().map(|cells| {
        let given = gaps.columns.iter().zip(cells).skip(2).filter(|(_, cell)| cell.is_number());
        let sides =
            given.map(|(side, gap)| format!("{} {gap} m", side.trim_end_matches(" (m)").to_lowercase())).join(", ");
        line("gaps", vec![("details", format!("{} to {}: {sides}", cells[0], cells[1]).into())])
    }));
    rows.extend(checked.verdict.not_checked.iter().map(|unchecked| {
        line("not_checked", vec![("details", format!("{}: {}", unchecked.rule.key(), unchecked.reason(plan)).into())])
    }));
    Table::new("Overlap report", ["kind".to_owned()].into_iter().chain(findings.columns.clone()), rows)
}
