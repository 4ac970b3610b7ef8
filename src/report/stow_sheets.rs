//! The stow plan: all decks on one sheet, then a larger sheet for each that has cargo.

use std::collections::HashMap;

use itertools::Itertools;

use super::condition::Condition;
use super::page::add_footers;
use super::{Checked, Leg, Paper, Sheet, View, cargo_facts, findings, totals};
use crate::model::DeckIndex;
use crate::summary;
use crate::wording::listed;

/// The fewest legs that show all of some cargo between them: each is the last before a discharge. The fullest is first.
fn covering_legs(checked: &Checked, view: &View, decks: &[DeckIndex]) -> Vec<Leg> {
    let inspection = &checked.inspection;
    let lots = decks.iter().flat_map(|&deck| inspection.deck(deck).units).map(|unit| unit.lot).dedup();
    let stays =
        lots.map(|lot| inspection.profiles()[lot].legs).filter(|legs| legs.show_on(view.leg)).unique().collect_vec();
    if let Some(leg) = view.leg {
        return Vec::from_iter((!stays.is_empty()).then_some(leg));
    }
    let loadings = stays.iter().map(|legs| legs.first).sorted().dedup().chain([Leg(usize::MAX)]).tuple_windows();
    let fullest =
        loadings.filter(|&(leg, next)| stays.iter().any(|legs| (leg..next).contains(&legs.last))).map(|(leg, _)| leg);
    let area = |leg: Leg| decks.iter().map(|&deck| inspection.deck(deck).aboard(leg).area).sum::<f64>();
    fullest.sorted_by(|&a, &b| area(b).total_cmp(&area(a))).collect()
}

pub(super) fn ship_legs(checked: &Checked, view: &View) -> Vec<Leg> {
    let legs = covering_legs(checked, view, &checked.plan().ship.decks_from_top());
    if legs.is_empty() { vec![view.leg.unwrap_or_else(|| summary::fullest_leg(&checked.inspection))] } else { legs }
}

fn condition<'a>(checked: &'a Checked, leg: Leg, view: &View, paper: Paper) -> Condition<'a> {
    Condition::new(checked, leg, view, paper, "Stow plan".into())
}

/// Of one of some `legs`.
fn overview(condition: &Condition, legs: &[Leg], shows_units: bool) -> Vec<Sheet> {
    let (inspection, leg) = (&condition.checked.inspection, Some(condition.leg));
    let others =
        legs.iter().filter(|&&other| other != condition.leg).sorted().map(|&leg| inspection.plan().leg_name(leg));
    let note = (legs.len() > 1)
        .then(|| format!("Not all cargo is aboard at once. For the rest, see: {}.", listed(others, "and")));
    let tables = vec![
        totals::voyage(inspection, leg),
        totals::decks_in_brief(inspection, condition.leg),
        totals::electric(inspection, leg),
        cargo_facts::dangerous_goods(inspection, leg),
        cargo_facts::directions(inspection.plan()),
    ];
    condition.overview(note.as_slice(), tables, shows_units, |_, _| {})
}

/// The sheet of all decks, on the leg that is asked for or else the fullest.
pub(super) fn first(checked: &Checked, view: &View, paper: Paper, shows_units: bool) -> Sheet {
    let legs = ship_legs(checked, view);
    overview(&condition(checked, legs[0], view, paper), &legs, shows_units).swap_remove(0)
}

pub(super) fn all(checked: &Checked, view: &View, paper: Paper) -> Vec<Sheet> {
    let (legs, mut conditions, mut sheets) = (ship_legs(checked, view), HashMap::new(), Vec::new());
    for &leg in &legs {
        sheets.extend(overview(conditions.entry(leg).or_insert(condition(checked, leg, view, paper)), &legs, false));
    }
    for deck in checked.plan().ship.decks_from_top() {
        for own in covering_legs(checked, view, &[deck]).into_iter().sorted() {
            // Where all cargo is aboard at once, every sheet names that leg.
            let leg = if legs.len() == 1 { legs[0] } else { own };
            let condition = conditions.entry(leg).or_insert_with(|| condition(checked, leg, view, paper));
            let blocks = condition
                .lit_blocks(deck)
                .sorted_by_key(|block| block.heart.x as i64)
                .zip(1..)
                .map(|(block, number)| (number, block))
                .collect_vec();
            if !blocks.is_empty() {
                sheets.extend(condition.deck_sheets(
                    deck,
                    &blocks,
                    vec![condition.block_table(deck, &blocks)],
                    |_, _| {},
                    |_, _| {},
                ));
            }
        }
    }
    add_footers(&mut sheets, &format!("Stow plan · {}", findings::provenance(checked)));
    sheets
}
