//! What a planner should know of how a list was read, though none of it is a fault.

use itertools::Itertools;

use super::figures::is_usual_for;
use super::{Booking, Mapping};
use crate::model::{Lot, Plan};
use crate::wording::counted;

const MOST_NAMED: usize = 8;

pub(super) fn remarks(
    mappings: &[Mapping],
    uncounted: usize,
    guesses: Vec<String>,
    bookings: &[Booking],
    plan: &Plan,
) -> Vec<String> {
    let added = bookings.iter().filter(|booking| booking.revises.is_none()).map(|booking| &booking.lot).collect_vec();
    let too_late = added.iter().filter(|lot| plan.is_record(lot)).map(|lot| lot.id.clone()).collect();
    let is_odd =
        |lot: &&Lot| lot.weight.is_some_and(|weight| !is_usual_for(weight, lot.length * lot.width, lot.height));
    let odd = bookings.iter().map(|booking| &booking.lot).filter(is_odd).map(|lot| lot.id.clone()).collect();

    let lacking = |what: &str, lacks: &dyn Fn(&Lot) -> bool| {
        let count = added.iter().filter(|lot| lacks(lot)).count();
        (count > 0)
            .then(|| if count == added.len() { what.into() } else { format!("{what} ({})", counted(count, "lot")) })
    };
    let lacks = [
        lacking("height", &|lot| lot.height.is_none()),
        lacking("weight", &|lot| lot.weight.is_none()),
        lacking("load port", &|lot| lot.load.is_none() && !plan.ports.is_empty()),
        lacking("discharge port", &|lot| lot.discharge.is_none() && !plan.ports.is_empty()),
        lacking("power type", &|lot| lot.power.is_none()),
    ];
    let lists = [
        ("Columns not used", mappings.iter().flat_map(Mapping::unused_headers).unique().collect_vec()),
        ("Told from the figures", guesses.into_iter().unique().collect()),
        ("New, but for a port that the ship has left", too_late),
        ("Unusual weight for the size", odd),
        ("New lots lack", lacks.into_iter().flatten().collect()),
    ];
    let lists = lists.into_iter().filter(|(_, items)| !items.is_empty()).map(|(title, items)| {
        let more = Some(items.len().saturating_sub(MOST_NAMED))
            .filter(|&more| more > 0)
            .map(|more| format!(" and {more} more"));
        format!("{title}: {}{}.", items.iter().take(MOST_NAMED).join(", "), more.unwrap_or_default())
    });

    let uncounted = (uncounted > 0).then(|| {
        format!(
            "{} with no quantity: a new lot is one unit, and a known one keeps its count.",
            counted(uncounted, "row")
        )
    });
    uncounted.into_iter().chain(lists).collect()
}
