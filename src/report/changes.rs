//! What changed between two plans, for the ship and for other programs.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use serde_json::json;

use super::condition::Condition;
use super::deck_picture::DeckPicture;
use super::json::for_a_terminal;
use super::page::add_footers;
use super::sheet::{Font, Layer, Pen, RED};
use super::table::row;
use super::{Checked, Paper, Plan, Sheet, Table, View, findings, stow_sheets, work_sheets};
use crate::geometry::Region;
use crate::summary::{Comparison, LotChange, units_by_deck};

pub fn changes_json(old: &Plan, new: &Plan, comparison: &Comparison) -> String {
    let by_deck = [old, new].map(units_by_deck);
    let lot = |change: &LotChange| {
        let units = |deck: &str| {
            by_deck
                .each_ref()
                .map(|lots| lots.get(&*change.lot.id).and_then(|decks| decks.get(deck)).copied().unwrap_or(0))
        };
        let decks = change.holds.iter().map(|own| (&own.deck, units(&own.deck))).filter(|(_, [was, now])| was != now);
        let holds = change.holds.iter().map(|own| json!({"deck": own.deck, "hold": own.hold, "units": own.units}));
        json!({"lot": change.lot.id, "booked": change.booked, "placed": change.placed, "decks": decks.collect::<BTreeMap<_, _>>(), "holds": holds.collect_vec(), "moved": change.moved(), "facts": change.facts})
    };
    let all = json!({"differs": comparison.differs(), "lots": comparison.lots.iter().map(lot).collect_vec(), "others": comparison.others});
    for_a_terminal(&format!("{all:#}"))
}

/// A row for each lot.
pub fn changes_table(comparison: &Comparison) -> Table {
    let rows = comparison.lots.iter().map(|change| {
        let [was, now] = change.booked.map(|booked| booked.map(|units| units as usize));
        row![
            change.lot.full_title(),
            change.lot.route(),
            was,
            now,
            change.placed[0],
            change.placed[1],
            change.describe()
        ]
    });
    let table =
        Table::new("By lot", ["Lot", "Ports", "Booked, was", "Now", "Placed, was", "Now", "What changed"], rows);
    Table { notes: comparison.others.clone(), ..table }
}

/// A row for each hold in which a lot's places differ, and one for each lot that differs in none.
pub(super) fn by_hold(comparison: &Comparison) -> Table {
    let mut rows = Vec::new();
    for change in &comparison.lots {
        let lot = row![&change.lot.id, change.lot.name.as_ref(), change.lot.route()];
        let holds = change.holds.iter().map(|own| row![&own.deck, own.hold.as_ref(), own.units[0], own.units[1]]);
        let holds = holds.pad_using(1, |_| row!["", "", change.placed[0], change.placed[1]]);
        rows.extend(holds.map(|hold| [lot.clone(), hold, row![change.facts.join("; ")]].concat()));
    }
    Table::new("By deck and hold", ["Lot", "Name", "Ports", "Deck", "Hold", "Was", "Now", "Also changed"], rows)
}

/// The tables, and then the ship with the lots that changed in colour and their places marked.
pub(super) fn sheets(checked: &Checked, old: &Plan, comparison: &Comparison, paper: Paper) -> Vec<Sheet> {
    let plan = checked.plan();
    let title = match &old.revision {
        Some(own) if old.revision == plan.revision => format!("Changes since an earlier save of revision {own}"),
        Some(own) => format!("Changes since revision {own}"),
        None => "Changes since an earlier plan".to_owned(),
    };
    let mut flow = work_sheets::page(checked, paper, &title);
    for line in std::iter::once(&comparison.summary()).chain(&comparison.others) {
        flow.paragraph(line, Font::bold(flow.font_size * 1.15));
    }
    flow.tables([Table { notes: Vec::new(), ..changes_table(comparison) }, by_hold(comparison)]);
    let mut sheets = flow.sheets;
    let changed: HashSet<_> = comparison.lots.iter().map(|change| &change.lot.id).collect();
    for leg in stow_sheets::ship_legs(checked, &View::default()).into_iter().filter(|_| !changed.is_empty()) {
        let mut condition = Condition::new(checked, leg, &View::default(), paper, title.clone());
        condition.is_lit = plan.lots.iter().map(|lot| changed.contains(&lot.id)).collect();
        let mark = |picture: &mut DeckPicture, sheet: &mut Sheet| {
            let aboard = comparison.lots.iter().filter(|change| plan.legs(&change.lot).includes(leg)).collect_vec();
            for (side, pen) in [Pen::dashed(RED, 0.3), Pen::solid(RED, 0.45)].into_iter().enumerate() {
                let ground = aboard.iter().map(|change| change.ground(side, &picture.deck.own().id));
                picture.area(sheet, Layer::Findings, Region::union(ground), None, pen);
            }
        };
        let note = "New places have a bold red outline, and those given up a dashed one.".into();
        sheets.extend(condition.overview(&[note], Vec::new(), false, mark));
    }
    add_footers(&mut sheets, &format!("{title} · {}", findings::provenance(checked)));
    sheets
}
