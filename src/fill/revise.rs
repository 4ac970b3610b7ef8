//! Bringing a stow into line with revised bookings, and trying one more booking.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::flow::from_the_open_end;
use super::{StowOptions, Stowage, stow_all};
use crate::check::way::{Ways, blocked};
use crate::check::{DeckView, Inspection, Rule, Verdict};
use crate::model::{Lot, LotIndex, Placement, Plan, Unit, UnitId, UnitSet};
use crate::progress::{Cancelled, Progress};
use crate::summary::{Comparison, LotChange, LotTotal, Score, blocks, lot_totals};

/// Taking up some units may leave others blocked, so the findings are looked at again, at most so often.
const MOST_ROUNDS: usize = 4;

/// The units that are placed but not due: whole small blocks, and then the open end of the next.
pub fn surplus(inspection: &Inspection) -> UnitSet {
    let (plan, totals) = (inspection.plan(), lot_totals(inspection.plan()));
    let mut own_blocks = HashMap::<LotIndex, Vec<Vec<Unit>>>::new();
    for deck in inspection.decks() {
        for block in blocks(deck, |lot| totals[lot].surplus() > 0) {
            let free = block.units.iter().map(|&unit| deck.units[unit]).filter(|unit| !unit.locked);
            for (lot, units) in free.into_group_map_by(|unit| unit.lot) {
                own_blocks.entry(lot).or_default().push(from_the_open_end(units));
            }
        }
    }
    let of_lot = |lot: LotIndex| {
        let smallest_first = own_blocks.remove(&lot).unwrap_or_default().into_iter().sorted_by_key(Vec::len);
        smallest_first.flatten().take(totals[lot].surplus()).map(|unit| unit.id)
    };
    plan.lots.keys().flat_map(of_lot).collect()
}

/// Takes off the surplus, takes up what has a finding, and places all that is waiting. Every other unit stays.
/// It is also how a loaded figure corrects cargo that has sailed.
pub fn mend(start: &Inspection, options: &StowOptions, progress: &Progress) -> Result<Stowage, Cancelled> {
    let mut plan = start.plan().clone();
    plan.remove(&surplus(start));
    let (mut inspection, ways) = (start.follow(plan), Ways::default());
    let with_places = inspection.clone();
    for _ in 0..MOST_ROUNDS {
        let mut offenders = to_take_up(&inspection, &Verdict::new(&inspection, None));
        if offenders.is_empty() {
            offenders =
                to_take_up(&inspection, &Verdict::new(&inspection, Some(&blocked(&inspection, &ways, progress)?)));
        }
        if offenders.is_empty() {
            break;
        }
        let mut plan = inspection.plan().clone();
        plan.remove(&offenders);
        inspection = inspection.follow(plan);
    }
    stow_anew(start, with_places.plan(), inspection.plan().clone(), true, options, progress)
}

/// Takes up all that is not locked and has not sailed, and stows it anew. If that of the whole ship would cost units
/// their places, and mending the stow keeps more, it is mended instead.
pub fn replan(start: &Inspection, options: &StowOptions, progress: &Progress) -> Result<Stowage, Cancelled> {
    let mut plan = start.plan().clone();
    let is_chosen = |unit: &Unit| options.lots.is_empty() || options.lots.contains(&unit.lot);
    let is_in_reach =
        |deck: &DeckView| options.places.is_empty() || options.places.iter().any(|place| place.deck == deck.own().id);
    let loose =
        start.decks().filter(is_in_reach).flat_map(|deck| deck.units.iter().filter(move |unit| !deck.is_fixed(unit)));
    plan.remove(&loose.filter(|unit| is_chosen(unit)).map(|unit| unit.id).collect());
    let anew = stow_anew(start, start.plan(), plan, false, options, progress)?;
    if anew.taken_off <= surplus(start).len() || !options.lots.is_empty() || !options.places.is_empty() {
        return Ok(anew);
    }
    let mended = mend(start, options, progress)?;
    Ok(if mended.plan.unit_count() > anew.plan.unit_count() { mended } else { anew })
}

/// For each open finding, the fewest units that end it by moving.
fn to_take_up(inspection: &Inspection, verdict: &Verdict) -> UnitSet {
    let (plan, placed) = (inspection.plan(), inspection.plan().placed());
    let movable = |ids: &[UnitId]| {
        let units = ids.iter().filter_map(|&id| plan.unit(id));
        units.filter(|own| !inspection.deck(own.deck).is_fixed(&own.unit)).map(|own| own.unit).collect_vec()
    };
    let mut taken = UnitSet::default();
    for finding in verdict.open().filter(|finding| finding.deck.is_some()) {
        let (units, blockers) = (movable(&finding.units), movable(finding.blockers()));
        let can_shift = !blockers.is_empty() && blockers.len() == finding.blockers().len();
        let chosen = match finding.rule {
            Rule::Overlap | Rule::Clearance if finding.units.iter().any(|id| taken.contains(id)) => Vec::new(),
            Rule::Overlap | Rule::Clearance => {
                Vec::from_iter(units.into_iter().min_by_key(|unit| (placed[unit.lot], Reverse(unit.id))))
            }
            Rule::Blocked if can_shift && (blockers.len() < units.len() || units.len() < finding.units.len()) => {
                blockers
            }
            _ => units,
        };
        taken.extend(chosen.iter().map(|unit| unit.id));
    }
    taken
}

/// Stows what `rest` lacks. A lot with no count gets as many places as it has in `before`, and units that were taken
/// up keep their ids.
fn stow_anew(
    start: &Inspection,
    before: &Plan,
    mut rest: Plan,
    corrects_records: bool,
    options: &StowOptions,
    progress: &Progress,
) -> Result<Stowage, Cancelled> {
    let (totals, kept) = (lot_totals(before), rest.placed());
    let due = |(lot, total): (&Lot, &LotTotal)| match total.due {
        Some(due) if corrects_records || !total.has_sailed => {
            Lot { count: Some(due as u32), loaded: None, ..lot.clone() }
        }
        _ => Lot { count: Some(total.placed as u32), loaded: None, ..lot.clone() },
    };
    (rest.lots, rest.sailed) = (Arc::new(before.lots.iter().zip(&totals).map(due).collect()), None);
    let first_new = rest.next_id;
    let mut old_ids = before
        .units()
        .filter(|own| rest.unit_on(own.deck, own.unit.id).is_none())
        .into_group_map_by(|own| own.unit.lot);
    let mut stowage = stow_all(&start.follow(rest), options, progress)?;

    let plan = &mut stowage.plan;
    (plan.lots, plan.sailed) = (before.lots.clone(), before.sailed);
    let new = plan.units().filter(|own| own.unit.id.0 >= first_new).collect_vec();
    plan.remove(&new.iter().map(|own| own.unit.id).collect());
    let (mut renamed, mut added) = (Vec::new(), Vec::new());
    for own in new.into_iter().rev() {
        match old_ids.get_mut(&own.unit.lot).and_then(Vec::pop) {
            Some(old) => renamed.push(Placement { unit: Unit { id: old.unit.id, ..own.unit }, ..own }),
            None => added.push(own),
        }
    }

    stowage.placed = added.len();
    stowage.taken_off = start.plan().unit_count() - kept.iter().sum::<usize>() - renamed.len();
    plan.insert(renamed);
    plan.next_id = first_new;
    plan.add_copies(added.into_iter().rev());
    stowage.moved = Comparison::new(before, plan).lots.iter().map(LotChange::moved).sum();
    let placed = plan.placed();
    for left in &mut stowage.left {
        left.lost_places = totals[left.lot].placed.saturating_sub(placed[left.lot]).min(left.units);
    }
    Ok(stowage)
}

/// How many units of a new lot the ship would take, and the plan that takes them.
#[derive(Clone, Debug)]
pub struct Answer {
    pub fits: usize,
    pub stowage: Stowage,
    pub score: Score,
}

/// What is booked already goes first, so no answer is given at its cost. With `may_replan`, all that is not locked and
/// has not sailed may move.
pub fn enquire(start: &Inspection, lot: &Lot, may_replan: bool, progress: &Progress) -> Result<Answer, Cancelled> {
    let all = StowOptions::default();
    let with_lot = |plan: &Plan| {
        let mut plan = plan.clone();
        let index = plan.add_lot(lot.clone());
        (start.follow(plan), index)
    };
    let answer = |stowage: Stowage, index: LotIndex| {
        let score = Score::of(&start.follow(stowage.plan.clone()));
        Answer { fits: stowage.plan.placed()[index], stowage, score }
    };
    let on_top_of = |booked: Stowage| {
        let (with_it, index) = with_lot(&booked.plan);
        let stowage = stow_all(&with_it, &StowOptions { lots: vec![index], ..StowOptions::default() }, progress)?;
        Ok(answer(
            Stowage {
                left: [booked.left, stowage.left].concat(),
                placed: booked.placed + stowage.placed,
                moved: booked.moved,
                panels_set: booked.panels_set.max(stowage.panels_set),
                ..stowage
            },
            index,
        ))
    };
    if !may_replan {
        return on_top_of(stow_all(start, &all, progress)?);
    }
    let (with_it, index) = with_lot(start.plan());
    let together = replan(&with_it, &all, progress)?;
    if together.left.iter().all(|left| left.lot == index) {
        return Ok(answer(together, index));
    }
    // Something else was squeezed out, so the new lot gets only what the others leave.
    on_top_of(replan(start, &all, progress)?)
}
