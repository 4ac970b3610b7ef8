//! The overlap report's content, as tables.

use itertools::Itertools;

use super::json::Numbers;
use super::table::row;
use super::{Cell, Checked, Table, cargo_facts, gaps};
use crate::check::{Finding, Missing, NotChecked, Rule, Verdict};
use crate::model::{DeckIndex, Plan};
use crate::summary::unplaced_text;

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
    let row = |name: &str, deck: Option<Option<DeckIndex>>| {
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

fn waivers(checked: &Checked) -> Table {
    let plan = checked.plan();
    let rows = numbered(checked).filter_map(|(number, finding)| {
        Some(row![number, finding.title(), deck_id(plan, finding), finding.subjects(plan), finding.waived.as_ref()?])
    });
    Table::new("Waivers", ["No.", "Rule", "Deck", "Units", "Reason"], rows)
}

/// Like lots that lack the same are named together.
fn not_checked(checked: &Checked) -> Table {
    let (plan, like) = (checked.plan(), checked.inspection.like_cargo());
    let mut rows = Vec::new();
    for of_rule in checked.verdict.not_checked.chunk_by(|a, b| a.rule == b.rule) {
        let first_of_its_kind = |each: &&NotChecked| match each.missing {
            Missing::OfLot(lot, fact) => Missing::OfLot(like.lots(like.group_of(lot))[0], fact),
            other => other,
        };
        let groups = of_rule.iter().into_group_map_by(first_of_its_kind).into_iter().sorted_by_key(|(kind, _)| *kind);
        let reasons = groups.map(|(_, alike)| NotChecked::summary(&alike.into_iter().copied().collect_vec(), plan));
        for some in &reasons.chunks(20) {
            rows.push(row![of_rule[0].rule.title(), some.collect_vec().join("; ")]);
        }
    }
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
#[derive(Default)]
struct FigureRow {
    number: Cell,
    rule: Cell,
    deck: Cell,
    units: Cell,
    lots: Cell,
    with: Cell,
    x: Cell,
    y: Cell,
    place: Cell,
    area: Cell,
    depth: Cell,
    actual: Cell,
    limit: Cell,
    details: Cell,
    waiver: Cell,
}

impl FigureRow {
    const COLUMNS: &str = "number,rule,deck,units,lots,with,x,y,place,area,depth,actual,limit,details,waiver";

    fn cells(self) -> Vec<Cell> {
        let Self { number, rule, deck, units, lots, with, x, y, place, area, depth, actual, limit, details, waiver } =
            self;
        vec![number, rule, deck, units, lots, with, x, y, place, area, depth, actual, limit, details, waiver]
    }
}

fn figures(checked: &Checked) -> Table {
    let plan = checked.plan();
    let rows = numbered(checked).map(|(number, finding)| {
        let at = finding.position(plan);
        let Numbers { area, depth, actual, required, limit, .. } = Numbers::of(finding);
        let ids = finding.units.iter().take(MOST_IDS_IN_A_CELL).join(" ");
        let row = FigureRow {
            number: Cell::Code(number as i64),
            rule: finding.rule.key().into(),
            deck: deck_id(plan, finding).into(),
            units: (ids + if finding.units.len() > MOST_IDS_IN_A_CELL { " …" } else { "" }).into(),
            lots: finding.lots(plan).map(|lot| &plan.lots[lot].id).join(" and ").into(),
            with: finding.with.as_ref().into(),
            x: Cell::number(at.map(|at| at.x), 3),
            y: Cell::number(at.map(|at| at.y), 3),
            place: at.map(|at| plan.ship.station(at.x)).into(),
            area: Cell::number(area, 6),
            depth: Cell::number(depth, 3),
            actual: Cell::number(actual, 4),
            limit: Cell::number(required.or(limit), 4),
            details: finding.details(plan).into(),
            waiver: finding.waived.as_ref().into(),
        };
        row.cells()
    });
    Table::new("Findings", FigureRow::COLUMNS.split(','), rows)
}

/// What the headline leaves unsaid.
pub(super) fn caveat(checked: &Checked) -> Option<String> {
    let unplaced = unplaced_text(checked.plan()).map(|text| format!("{text}."));
    let heap = checked.verdict.pairs_left_off.then(|| Verdict::PAIRS_LEFT_OFF.into());
    unplaced.into_iter().chain(heap).reduce(|first, second| format!("{first} {second}"))
}

pub(super) fn for_reading(checked: &Checked) -> Vec<Table> {
    let directions = Some(cargo_facts::directions(checked.plan())).filter(|table| !table.rows.is_empty());
    let always = [counts(checked), list(checked), waivers(checked), not_checked(checked), gaps::table(checked.plan())];
    always.into_iter().chain(directions).collect()
}

pub(super) fn workbook(checked: &Checked) -> Vec<Table> {
    let lines = [Some(checked.verdict.headline()), Some(provenance(checked)), caveat(checked)];
    let verdict = Table { title: "Verdict".into(), notes: lines.into_iter().flatten().collect(), ..counts(checked) };
    vec![
        verdict,
        figures(checked),
        gaps::table(checked.plan()),
        waivers(checked),
        not_checked(checked),
        cargo_facts::directions(checked.plan()),
    ]
}

/// The whole report as one table, whose first column says what each row is.
pub(super) fn flat(checked: &Checked) -> Table {
    let (plan, findings) = (checked.plan(), figures(checked));
    let line = |kind: &str, deck: Option<&String>, actual: Option<usize>, details: String| {
        let figures =
            FigureRow { deck: deck.into(), actual: actual.into(), details: details.into(), ..FigureRow::default() };
        [row![kind], figures.cells()].concat()
    };
    let verdict = [Some(checked.verdict.headline()), caveat(checked)].into_iter().flatten().join(". ");
    let mut rows = vec![line("verdict", None, None, verdict)];
    for ((deck, rule), count) in
        checked.verdict.open().counts_by(|finding| (finding.deck, finding.rule)).into_iter().sorted()
    {
        let deck = deck.map(|deck| &plan.ship.decks[deck].id);
        rows.push(line("count", deck, Some(count), rule.key().into()));
    }
    rows.extend(findings.rows.iter().map(|cells| [row!["finding"], cells.clone()].concat()));
    rows.extend(gaps::used(plan).iter().map(|gaps| line("gaps", None, None, gaps.sentence())));
    rows.extend(plan.directions.iter().map(|direction| line("direction", None, None, direction.describe())));
    rows.extend(checked.verdict.not_checked.iter().map(|unchecked| {
        line("not_checked", None, None, format!("{}: {}", unchecked.rule.key(), unchecked.reason(plan)))
    }));
    Table::new("Overlap report", ["kind".to_owned()].into_iter().chain(findings.columns.clone()), rows)
}
